"""Works out which LMS made a download, and whose each file is."""

import contextlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, NamedTuple

from judge.classes.archives import Entry, Unreadable, is_clutter, stem
from judge.model.text import decode

Layout = Literal["canvas", "moodle", "blackboard", "plain"]
_PATTERNS: dict[Layout, re.Pattern[str]] = {
    "moodle": re.compile(
        r"(?P<prefix>(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|comments)(?:_?/|_))(?P<file>.*)",
        re.DOTALL,
    ),
    "blackboard": re.compile(r"(?P<id>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.DOTALL),
    "canvas": re.compile(
        r"(?P<prefix>(?:(?P<early>LATE_)?anon_(?P<anon>[^\W_]+)|(?P<name>[^/]*?)(?P<late>_LATE|_late(?=_\d))?_(?P<id>[1-9]\d*))"
        r"_(?:(?P<attachment>[1-9]\d{0,30})_|(?=(?:text|link)\.html$)))(?P<file>.+)",
        re.DOTALL,
    ),
}
_RECEIPT_BYTES = 2**16


class Handed(NamedTuple):
    """A file under the name that its student gave it."""

    name: str
    entry: Entry
    age: int = 0  # 1 if a later file took its name, and 2 if it is from an earlier attempt
    upload: int = 0


@dataclass
class Student:
    id: str
    name: str
    layout: Layout
    late: bool = False
    submitted: datetime | None = None
    prefix: str = ""  # of the name under which the LMS takes feedback back
    files: list[Handed] = field(default_factory=list)


@dataclass(frozen=True)
class Download:
    layout: Layout
    students: list[Student]
    unowned: list[tuple[str, str]]  # files that are no student's work, each with the reason


def recognise(listed: Iterable[Entry], is_zip: bool) -> Download:
    """Files that the layout does not explain become students of their own, so that no one's work is dropped."""
    entries, unowned = list[tuple[str, Entry]](), list[tuple[str, str]]()
    for entry in listed:
        if is_clutter(entry.path.partition("/")[0]) or entry.path.startswith("../"):
            unowned += [(entry.path, entry.refusal or "clutter")] * (not entry.path.endswith("/"))
        elif entry.path.strip("/"):
            entries.append((entry.path, entry))
    entries = _unwrapped(entries, is_zip)
    layout = _layout(entries)
    unowned += [(entry.path, "is no student's") for path, entry in entries if _is_readme(path)]
    entries = [(path, entry) for path, entry in entries if not _is_readme(path)]
    matched = [(_PATTERNS[layout].fullmatch(path) if layout != "plain" else None, path, e) for path, e in entries]
    own = [(match, entry) for match, _, entry in matched if match]
    students = (
        _blackboard(own, unowned) if layout == "blackboard" else _canvas(own) if layout == "canvas" else _moodle(own)
    )
    strays = _plain((path, entry) for match, path, entry in matched if not match)
    taken = {student.id for student in students}
    students += [replace(each, id=f"{each.id} (stray)") if each.id in taken else each for each in strays]
    return Download(layout, sorted(students, key=lambda student: (student.name.casefold(), student.id)), unowned)


def looks_like_a_download(paths: list[str]) -> bool:
    """Whether these, found inside one submission, are named as an LMS names a class's files."""
    tails = ("/".join(path.split("/")[start:]) for path in paths for start in range(min(3, path.count("/") + 1)))
    matches = (pattern.fullmatch(tail) for tail in tails for pattern in _PATTERNS.values())
    return len({match["id"] for match in matches if match}) > 1


def _is_readme(path: str) -> bool:
    return bool(re.fullmatch(r"readme(\.md|\.txt)?", path.lower()))


def _layout(entries: list[tuple[str, Entry]]) -> Layout:
    tops = {"".join(path.partition("/")[:2]): path for path, _ in entries}
    matches = {name: list(filter(None, map(pattern.fullmatch, tops.values()))) for name, pattern in _PATTERNS.items()}
    # Canvas's names are the only ones that could come about by chance, as in hw_1_101_main.py, hw_1_102_main.py.
    canvas = matches["canvas"]
    if 2 * len(canvas) < len(tops) or (canvas[2:] and len({(match["id"], match["file"]) for match in canvas}) == 1):
        canvas.clear()
    best = max(matches, key=lambda name: len(matches[name]))
    return best if matches[best] else "plain"


def _unwrapped(entries: list[tuple[str, Entry]], is_zip: bool) -> list[tuple[str, Entry]]:
    """Without a folder that encloses everything. In a plain folder, a lone one is a lone student."""
    first = True
    while _layout(entries) == "plain" and len({path.partition("/")[0] for path, _ in entries}) == 1:
        inner = [(path.partition("/")[2], entry) for path, entry in entries]
        inner = [(path, entry) for path, entry in inner if path and not is_clutter(path.partition("/")[0])]
        only_folders = all("/" in path for path, _ in inner)
        if not inner or (not (is_zip and (first or only_folders)) and _layout(inner) == "plain"):
            break
        entries, first = inner, False
    return entries


def _moodle(matches: list[tuple[re.Match[str], Entry]]) -> list[Student]:
    students: dict[str, Student] = {}
    for match, entry in matches:
        prefix = re.sub(r"_(onlinetext|comments)(_?/?)$", r"_file\2", match["prefix"])
        student = students.setdefault(match["id"], Student(match["id"], match["name"], "moodle", prefix=prefix))
        student.files.append(Handed(match["file"], entry))
    return list(students.values())


def _canvas(matches: list[tuple[re.Match[str], Entry]]) -> list[Student]:
    students: dict[tuple[str, str], Student] = {}
    for match, entry in sorted(matches, key=lambda pair: -int(pair[0]["attachment"] or 0)):
        number, name = match["id"] or match["anon"], match["name"] or f"anonymous {match['anon'] or match['id']}"
        prefix = match["prefix"] if match["attachment"] else ""
        student = students.setdefault((number, name), Student(number, name, "canvas", prefix=prefix))
        restored = re.sub(r"-\d{1,3}(?=\.[^./]+$|$)", "", match["file"])
        if any(file.name.casefold() == restored.casefold() for file in student.files):
            student.files.append(Handed(match["file"], entry, age=1))
        else:
            student.files.append(Handed(restored, entry, 0, int(match["attachment"] or 0)))
            student.late = student.late or bool(match["late"] or match["early"])
    numbers = [number for number, _ in students]
    shared = {number for number in numbers if numbers.count(number) > 1} if len(set(numbers)) < len(numbers) else ()
    return [replace(each, id=f"{each.id} ({each.name})") if each.id in shared else each for each in students.values()]


def _blackboard(matches: list[tuple[re.Match[str], Entry]], unowned: list[tuple[str, str]]) -> list[Student]:
    """The assignment's title and a username may both hold underscores, so the receipts are asked first."""
    title = os.path.commonprefix([match["id"] for match, _ in matches]).rpartition("_")[0]  # noqa: RUF071
    people: dict[str, tuple[str, str]] = {}
    for match, entry in (pair for pair in matches if not pair[0]["file"]):
        unowned.append((entry.path, "Blackboard's receipt"))
        with contextlib.suppress(Unreadable):
            said = re.match(r"\s*[^:\n]{1,20}: *(.{1,200}) \((\S{1,100})\)", decode(entry.read(_RECEIPT_BYTES)))
            if said and match["id"].endswith(f"_{said[2]}"):
                people[match["id"]] = said[2], said[1]
    students: dict[str, Student] = {}
    for match, entry in sorted(matches, key=lambda pair: pair[0]["time"], reverse=True):
        username, name = people.get(match["id"]) or (match["id"].removeprefix(f"{title}_"),) * 2
        student = students.setdefault(username, Student(username, name, "blackboard", prefix=match["time"]))
        if match["file"]:
            student.files.append(Handed(match["file"], entry, age=2 * (match["time"] != student.prefix)))
    for student in students.values():
        with contextlib.suppress(ValueError):
            student.submitted = datetime.strptime(student.prefix, "%Y-%m-%d-%H-%M-%S")
        student.prefix = ""
    return list(students.values())


def _plain(entries: Iterable[tuple[str, Entry]]) -> list[Student]:
    students: dict[str, Student] = {}
    for path, entry in entries:
        top, slash, rest = path.partition("/")
        name = top if slash else stem(top)
        students.setdefault(name, Student(name, name, "plain")).files.append(Handed(rest if slash else top, entry))
    return list(students.values())
