"""The workbench: one widget. Switches are traits; data and named commands travel as messages."""

import threading
import traceback
from typing import Any

import anywidget
import traitlets

from evalnb import subjects
from evalnb.export import Document
from evalnb.gradebook import Gradebook
from evalnb.model import EvalnbError
from evalnb.ui import assets
from evalnb.ui.workbench import memory
from evalnb.ui.workbench.commands import COMMANDS
from evalnb.ui.workbench.desk import Desk

CHUNK_BYTES = 2_000_000  # Jupyter's websocket takes 10 MB a message


class Workbench(anywidget.AnyWidget):
    auto_run = traitlets.Bool(False).tag(sync=True)
    hide_names = traitlets.Bool(False).tag(sync=True)
    # Not `_css`: that goes into the page, and the workbench lives in a shadow root.
    _style = traitlets.Unicode().tag(sync=True)
    _esm = assets.module("workbench/main.js")

    def __init__(self, book: Gradebook) -> None:
        style = subjects.style() + assets.stylesheet("workbench/style/*.css")
        switches = {name: memory.switch(name) for name in ("auto_run", "hide_names")}
        super().__init__(_style=style, **switches)
        self._desk = Desk(book, self.send, **switches)
        self.observe(self._switched, list(switches))
        self.on_msg(self._received)

    def _switched(self, change: dict[str, Any]) -> None:
        memory.set_switch(change["name"], change["new"])
        self._desk.set_switches(auto_run=self.auto_run, hide_names=self.hide_names)

    def _received(self, _: object, request: dict[str, Any], buffers: list[memoryview]) -> None:
        if buffers:
            request["with"]["data"] = buffers[0]
        if COMMANDS[request["command"]].slow:  # typing must go on being saved meanwhile
            self.send({"id": request["id"]})
            threading.Thread(target=self._answer, args=(request,), daemon=True).start()
        else:
            self._answer(request)

    def _answer(self, request: dict[str, Any]) -> None:
        reply: dict[str, object] = {"id": request["id"]}
        try:
            self._desk.feed.notice_others()
            value = COMMANDS[request["command"]].act(self._desk, **request["with"])
            # Before the reply, so that whoever gets the reply already shows its effect.
            self._desk.feed.flush()
            if isinstance(value, Document):
                for start in range(0, len(value.data), CHUNK_BYTES):
                    self.send(dict(reply), [value.data[start : start + CHUNK_BYTES]])
                value = {"name": value.name, "notices": value.notices}
            reply["value"] = value
        except EvalnbError as error:
            reply["error"] = str(error)
        except Exception as crash:  # a widget's errors otherwise go to a log that nobody reads
            reply["error"] = f"That did not work ({type(crash).__name__}: {crash})."
            reply["trace"] = traceback.format_exc()
        self.send(reply)
