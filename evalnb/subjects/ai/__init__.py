"""Ask AI: questions about any work, answered by a model that the teacher chose."""
