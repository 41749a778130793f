"""A student's answers, with those that are not right marked."""

import re
from collections.abc import Sequence
from html import escape

from evalnb.model import MARKED, Evidence, Files, View
from evalnb.subjects.quiz.answers import Answer, answers_in

_OPTION_ID = re.compile(r"q-\d+-o-(\d{1,4})")


def views(files: Files, evidence: Sequence[Evidence]) -> list[View]:
    drawn = []
    for path, answers in answers_in(files).items():
        labels = {place.part: place.label for place in evidence if place.file == path}
        rows = "".join(
            _row(answer, labels.get(f"answer {place}", "")) for place, answer in enumerate(answers)
        )
        drawn.append(View("Answers", f'<dl class="evalnb-answers">{rows}</dl>', (path,)))
    return drawn


def _row(answer: Answer, label: str) -> str:
    option = _OPTION_ID.fullmatch(answer.option_id)
    given = answer.text or (f"Option {int(option[1]) + 1}" if option else answer.option_id)
    return (
        f'<div class="{MARKED if label else ""}">'
        f"<dt>{escape(answer.question or f'Question {answer.question_id}')}</dt>"
        f"<dd>{escape(given) or '<i>No answer</i>'}"
        f"{label and f' <strong>{escape(label)}</strong>'}</dd></div>"
    )
