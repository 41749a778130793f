"""Compiling C, C++ and Java, once for each student."""

import re
from dataclasses import dataclass, replace

from evalnb import sandbox
from evalnb.model import CouldNotCheck, Evidence, Files, NeedsWork, Work, text_of
from evalnb.subjects.code.packages import FOREIGN
from evalnb.subjects.code.programs import NAMES, Source, all_sources, has_main
from evalnb.subjects.code.running import box_with, files_for, given_files, shortened

COMPILERS = {"c": "gcc", "c++": "g++", "java": "javac"}
PACKAGES = {"c": "gcc", "c++": "g++", "java": "default-jdk-headless"}
BUILD_SECONDS = 30

_BUILT = ".evalnb-built"
# Java would size itself for the whole machine.
_JVM = ("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
_ERROR = re.compile(r"^(?:\./)*(.{1,500}?):(\d{1,7}):(?:\d+:)? (?:fatal )?error: (.*)", re.M)
_LACKING = re.compile(
    r"error: (\S{1,40}): No such file|(?:undefined reference to |error: )[`'‘](\w{1,40})['’]"
)
_UNDEFINED = re.compile(r"undefined reference to [`'‘](.*)['’]")


@dataclass(frozen=True)
class Built:
    command: tuple[str, ...]
    files: Files


def build(work: Work, main: Source, given: str) -> Built:
    """Raises NeedsWork with the first error, at its line."""
    files = files_for(work, main, given)
    theirs = all_sources(Work(given_files(work, given)))
    if not has_main(main):  # the task may be to write functions for the teacher's program
        main = next((s for s in theirs if s.language in COMPILERS and has_main(s)), main)
    if main.language not in COMPILERS:
        raise NeedsWork("Only a header was handed in, and no program.", evidence=(main.at(),))
    replaced = {source.place.name for source in theirs}
    own = [source for source in work.once(all_sources) if source.place.name not in replaced]
    needed = [main, *(source for source in theirs if _is_part_of(source, main))]
    parts = [source for source in own if _is_part_of(source, main)]
    compile_ = _java if main.language == "java" else _c
    try:
        return compile_(work, files, needed + parts)
    except NeedsWork as fault:
        if not parts:
            raise
        try:  # the other files may be no more than notes
            return compile_(work, files, needed)
        except NeedsWork:
            raise fault from None


def way_to_get(language: str) -> str:
    return (
        f"{COMPILERS[language]} is not installed, so {NAMES[language]} cannot be run. Install it"
        f" (on Debian or Ubuntu: apt install {PACKAGES[language]}; on Binder: add it to apt.txt),"
        " then start evalnb again."
    )


def _is_part_of(source: Source, main: Source) -> bool:
    if source.place.name == main.place.name or source.language != main.language:
        return False
    if main.language == "java":
        if source.place.name == "module-info.java" or "org.junit" in source.code:
            return False
        return bool(not has_main(source) or re.search(rf"\b{_class(source)}\b", main.code))
    return not has_main(source) and f'{source.place.name}"' not in main.text


def _c(work: Work, files: Files, units: list[Source]) -> Built:
    language = units[0].language
    box = box_with(work, files)
    headers = {f"-I./{s.place.parent}" for s in work.once(all_sources) if s.language == "header"}
    command = [COMPILERS[language], "-w", "-fmax-errors=1", "-fno-use-linker-plugin"]
    command += ["-fpermissive"] if language == "c" else []  # gcc 14 made errors of old warnings
    command += ["-fuse-ld=gold"] if box.has("ld.gold") else []  # it links in half the time
    command += [*sorted(headers), "-x", language, *(f"./{unit.path}" for unit in units)]
    built = _compile(box, language, [*command, "-o", _BUILT, "-lm", "-pthread"], {})
    return Built((f"./{_BUILT}",), {**files, **built})


def _java(work: Work, files: Files, units: list[Source]) -> Built:
    # A public class must be in a file of its name, which a download may have changed.
    named = {f".evalnb-{n}/{_class(unit)}.java": unit for n, unit in enumerate(units)}
    box = box_with(work, {name: unit.text.encode() for name, unit in named.items()})
    command = ["javac", *(f"-J{flag}" for flag in _JVM), "-proc:none", "-encoding", "UTF-8"]
    paths = {name: unit.path for name, unit in named.items()}
    built = _compile(box, "java", [*command, "-d", _BUILT, *named], paths)
    # Of this file's classes, the one that holds `main`, by the names in its compiled form.
    own = {*re.findall(r"\b(?:class|enum|record|interface)\s+([\w$]+)", units[0].code)}
    for path, data in built.items():
        name = path.removeprefix(f"{_BUILT}/").removesuffix(".class").replace("/", ".")
        if b"\0\4main" in data and re.split(r"[.$]", name)[-1] in own:
            return Built(("java", *_JVM, "-cp", _BUILT, name), {**files, **built})
    raise NeedsWork("The program has no main method.", evidence=(units[0].at(),))


def _class(source: Source) -> str:
    kinds = r"\bpublic\s+(?:(?:final|abstract|sealed)\s+)?(?:class|enum|record|interface)\s+(\w+)"
    named = re.search(kinds, source.code)
    return named[1] if named else re.sub(r"\W", "_", source.place.stem)


def _compile(box: sandbox.Box, language: str, command: list[str], paths: dict[str, str]) -> Files:
    run = box.run(command, seconds=BUILD_SECONDS, merge_output=True)
    if run.ok:
        return box.read(lambda path: path.startswith(_BUILT))
    if run.status in (126, 127):
        raise CouldNotCheck(way_to_get(language))
    if run.exceeded:
        raise NeedsWork(f"The program does not compile: the compiler {run.ending}.")
    said = text_of(run.stdout)
    if (lack := _LACKING.search(said)) and (name := lack[1] or lack[2]).lower() in FOREIGN:
        raise CouldNotCheck(
            f"The work uses {name}, which the compiler here does not have. Judge it by hand, or"
            " ask the student to keep to the standard library."
        )
    if error := _ERROR.search(said):
        place = Evidence(paths.get(error[1], error[1]), int(error[2]))
        message = shortened(error[3], 300)
        raise NeedsWork(
            f"The program does not compile: {message} (line {place.line} of {place.file}).",
            evidence=(replace(place, label=message),),
        )
    if missing := _UNDEFINED.search(said):
        name = shortened(missing[1], 100)
        raise NeedsWork(f"The program does not compile: the function {name} is not defined.")
    if "multiple definition" in said:
        raise NeedsWork("The program does not compile: two of its files define the same name.")
    raise CouldNotCheck(f"{command[0]} failed: {shortened(' '.join(said.split()), 300)}")
