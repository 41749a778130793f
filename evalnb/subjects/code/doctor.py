"""Which programs can be run on this machine."""

from evalnb import sandbox
from evalnb.model import Capability
from evalnb.subjects.code.building import COMPILERS, way_to_get
from evalnb.subjects.code.programs import NAMES


def capabilities() -> list[Capability]:
    found = [Capability(*backend) for backend in sandbox.capabilities()]
    try:
        with sandbox.open_box({}) as box:
            python = box.run([box.python, "--version"])
            found.append(Capability("Python programs", python.ok, python.stdout.decode().strip()))
            for language, compiler in COMPILERS.items():
                works = box.has(compiler)
                detail = f"compiled with {compiler}" if works else way_to_get(language)
                found.append(Capability(f"{NAMES[language]} programs", works, detail))
    except sandbox.SandboxError as cause:
        found.append(Capability("Running programs", False, str(cause)))
    return found
