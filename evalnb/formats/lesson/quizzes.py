"""A lesson's quiz blocks, joined into one quiz."""

from evalnb.formats.lesson.blocks import Document
from evalnb.subjects.quiz.questions import KINDS, MAX_QUESTIONS, QuizError, parse


def quiz_of(lesson: Document) -> str:
    """The text that the quiz criteria take; empty when the lesson has no questions."""
    texts, count = [], 0
    for block in lesson.blocks:
        if block.name in KINDS and block.text:
            texts.append(f"---{block.name}---\n{block.text}\n---END_{block.name}---")
            try:
                count += len(parse(texts[-1]))
            except QuizError as error:
                raise block.fault(error, error.line - 1) from None
            if count > MAX_QUESTIONS:
                raise block.fault(f"takes the lesson past {MAX_QUESTIONS} questions")
    return "\n".join(texts)
