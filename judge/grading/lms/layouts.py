"""Works out which LMS made a download, and whose each file is."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, NamedTuple

from judge.grading.files.archives import Entry, Unreadable, is_clutter, stem
from judge.grading.lms import canvas_names
from judge.grading.roster import Roster
from judge.model.text import decode

Layout = Literal["canvas", "moodle", "blackboard", "plain"]
_PATTERNS: dict[Layout, re.Pattern[str]] = {
    "moodle": re.compile(
        r"(?P<prefix>(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext|comments)(?:_?/|_))(?P<file>.*)",
        re.DOTALL,
    ),
    "blackboard": re.compile(r"(?P<id>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.DOTALL),
    "canvas": canvas_names.PATTERN,
}
_RECEIPT_BYTES = 2**16


class SubmittedFile(NamedTuple):
    """A file under the name that its student gave it."""

    name: str
    entry: Entry
    is_outdated: bool = False  # from an earlier attempt
    upload: int = 0
    other_name: str = ""  # which the student may have given it instead, where the LMS leaves that open


@dataclass
class Student:
    id: str
    name: str
    layout: Layout
    late: bool = False
    submitted: datetime | None = None
    prefix: str = ""  # of the name under which the LMS takes feedback back
    files: list[SubmittedFile] = field(default_factory=list)
    team: str = ""  # the group whose files these are
    team_number: str = ""  # in Moodle
    row: int | None = None  # the line in the gradebook, for one who is known from there
    doubt: str = ""  # why it is not certain whose files these are; then no grade is entered

    @property
    def label(self) -> str:
        if self.id == self.name or self.id.endswith(f"({self.name})"):
            return self.id
        return f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Download:
    layout: Layout
    students: list[Student]
    unowned: list[tuple[str, str]]  # files that are no student's work, each with the reason


def recognise(listed: Iterable[Entry], is_zip: bool, enrolled: Roster[str] | None = None) -> Download:
    """Files that the layout does not explain become students of their own, so that no one's work is dropped.

    `enrolled` has the gradebook's names, with their ids if those are Canvas's.
    """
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
    if layout == "blackboard":
        students = _blackboard(own, unowned)
    else:
        students = _told_apart(_canvas(own, enrolled or Roster([])) if layout == "canvas" else _moodle(own))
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
    if 2 * len(canvas) < len(tops) or (canvas[2:] and _are_one_pattern(canvas)):
        canvas.clear()
    best = max(matches, key=lambda name: len(matches[name]))
    return best if matches[best] else "plain"


def _are_one_pattern(matches: list[re.Match[str]]) -> bool:
    """Whether they differ only where Canvas would have the upload's number."""
    return len({(match["id"], match["file"]) for match in matches}) == 1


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
    students: dict[tuple[str, str], Student] = {}
    for match, entry in matches:
        number, name = match["id"] or "0", match["name"]  # the default group has no number
        prefix = re.sub(r"_(onlinetext|comments)(_?/?)$", r"_file\2", match["prefix"])
        student = students.setdefault((number, name), Student(number, name, "moodle", prefix=prefix))
        student.files.append(SubmittedFile(match["file"], entry))
    return list(students.values())


def _canvas(matches: list[tuple[re.Match[str], Entry]], enrolled: Roster[str]) -> list[Student]:
    readings = canvas_names.read_all([match for match, _ in matches], enrolled)
    uploads = sorted(zip(readings, matches, strict=True), key=lambda pair: -pair[0].attachment)
    # A download holds one attempt, so two files that would lose their suffixes to one name have had them all along.
    names = Counter((each.id, canvas_names.names_of(each.file)[0].casefold()) for each in readings)
    students: dict[tuple[str, str], Student] = {}
    for reading, (_, entry) in uploads:
        first = Student(reading.id, reading.name, "canvas", prefix=reading.prefix, doubt=reading.doubt)
        student = students.setdefault((reading.id, reading.name), first)
        student.late = student.late or reading.late
        name, other_name = canvas_names.names_of(reading.file)
        if names[reading.id, name.casefold()] > 1:
            name, other_name = reading.file, name
        student.files.append(SubmittedFile(name, entry, False, reading.attachment, other_name))
    return list(students.values())


def _told_apart(students: list[Student]) -> list[Student]:
    """Those who share a number get their names added to it."""
    uses = Counter(student.id for student in students)
    return [replace(each, id=f"{each.id} ({each.name})") if uses[each.id] > 1 else each for each in students]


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
            student.files.append(SubmittedFile(match["file"], entry, is_outdated=match["time"] != student.prefix))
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
        students.setdefault(name, Student(name, name, "plain")).files.append(
            SubmittedFile(rest if slash else top, entry)
        )
    return list(students.values())
