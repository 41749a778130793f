"""Builds what teachers download, and sums up what intake made of it."""

import io
import json
import warnings
import zipfile

from evalnb import intake
from tests.support import as_bytes

BLOCKS = {"main.blocks": "<xml></xml>", "main.ts": "basic.showNumber(1)"}


def project_json(name="Dice"):
    return json.dumps({"pxt.json": json.dumps({"name": name}), **BLOCKS})


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` is a mapping, or pairs where a name comes twice or is a ZipInfo."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, data)
    return buffer.getvalue()


def folder(root, files):
    for name, data in as_bytes(files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).mkdir() if name.endswith("/") else (root / name).write_bytes(data)
    return root


def upload(name, data):
    return intake.Upload(name, data.encode() if isinstance(data, str) else data)


def read_zip(files, name="download.zip", known=(), **options):
    return intake.read([upload(name, zipped(files))], known, **options)


def read_sheet(text, name="sheet.csv", known=()):
    return intake.read([upload(name, text)], known)


def work(delivery):
    """Each student's latest files as text, by name."""
    return {
        submission.student.name: {path: data.decode() for path, data in submission.files.items()}
        for submission in delivery.submissions
    }


def links(delivery):
    return {submission.student.name: submission.link for submission in delivery.submissions}


def problems(delivery):
    return {s.student.name: s.problem for s in delivery.submissions if s.problem}


def names(delivery):
    return [student.name for student in delivery.roster]


def ids(delivery):
    return [submission.student.id for submission in delivery.submissions]
