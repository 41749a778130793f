"""A lesson in a notebook, with slides to page through and a quiz to answer."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from evalnb import subjects
from evalnb.formats.lesson.blocks import cut
from evalnb.formats.lesson.quizzes import quiz_of
from evalnb.model import EvalnbError, text_of
from evalnb.subjects.quiz import answers, questions, scoring
from evalnb.ui import assets, display
from evalnb.ui.lesson_markdown import Markdown
from evalnb.ui.lesson_page import page


def _style() -> str:
    return f"{subjects.style()}\n{assets.stylesheet('lesson.css')}"


class _Widget(anywidget.AnyWidget):
    _esm = assets.module("lesson.js")
    _css = _style()

    html = traitlets.Unicode().tag(sync=True)
    chosen = traitlets.Dict().tag(sync=True)  # option ids by question id
    marked = traitlets.Dict().tag(sync=True)  # empty until the quiz is submitted


class Lesson:
    """Shows a lesson file. The quiz's key stays in the kernel until the answers are submitted."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        try:
            lesson = cut(text_of(self.path.read_bytes()))
            quiz = quiz_of(lesson)
        except OSError as error:
            raise EvalnbError(f"Could not open {path}: {error.strerror}.") from None
        except EvalnbError as error:
            raise EvalnbError(f"Could not read {path}: {error}") from None
        self.title = lesson.title() or self.path.stem
        self._questions = questions.parse(quiz) if quiz else ()
        self._markdown = Markdown(self.path.parent)
        self._html = page(lesson, self._questions, self._markdown)
        self._submitted = ""

    @property
    def answers(self) -> str:
        """The text of the file to hand in."""
        if not self._submitted:
            raise EvalnbError("There are no answers yet: press “Submit answers” under the quiz.")
        return self._submitted

    def save_answers(self, path: str | PathLike[str] | None = None) -> Path:
        """Writes the file to hand in, by default in the working folder, named after the lesson."""
        target = Path(path or self._file_name).expanduser()
        try:
            target.write_text(self.answers, "utf-8")
        except OSError as error:
            raise EvalnbError(f"Could not write {target}: {error.strerror}.") from None
        return target

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        html = f"<style>{_style()}</style>{self._html}"
        return display.bundle(lambda: self._widget, html, f"Lesson: {self.title}")

    @property
    def _file_name(self) -> str:
        return f"{self.path.stem}-answers.json"

    @cached_property
    def _widget(self) -> _Widget:
        widget = _Widget(html=self._html)
        widget.on_msg(lambda _, message, __: self._submit(message["submit"]))
        return widget

    def _submit(self, ids: dict[str, str]) -> None:
        if self._submitted:
            return
        chosen = {
            question.id: option
            for question in self._questions
            for option in question.options
            if ids.get(question.id) == option.id
        }
        self._submitted = answers.write(self.title, self._questions, chosen)
        score = scoring.score(self._questions, chosen)
        summary = f"{score}: {'passed' if score.passes() else 'not passed'}."
        self._widget.marked = {
            "summary": summary if score.count else "Submitted.",
            "file": {"name": self._file_name, "text": self._submitted},
            "questions": {
                question.id: self._marking(question, chosen.get(question.id))
                for question in self._questions
            },
        }

    def _marking(
        self, question: questions.Question, option: questions.Option | None
    ) -> dict[str, str]:
        marking = {"explanation": self._markdown.html(question.explanation)}
        if question.options:
            marking["verdict"] = scoring.verdict(question, option)
            marking["best"], marking["chosen"] = question.best.id, option.id if option else ""
        return marking
