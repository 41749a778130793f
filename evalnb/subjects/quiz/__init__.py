"""Quizzes: their questions, the answers that students hand in, and the score."""
