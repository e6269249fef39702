"""Works out which LMS made a download, and asks that system whose each file is."""

import contextlib
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from judge.grading.files.archives import Entry, in_folder, in_zip, is_clutter
from judge.grading.files.unpacking import FileFate
from judge.grading.lms import plain
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.plain import PlacedFile
from judge.grading.lms.student import Download, Student, sorted_by_name
from judge.grading.lms.system import LMS, MatchedFile, all_systems
from judge.model.errors import InputError
from judge.model.files import display_path

_README = re.compile(r"readme(\.md|\.txt)?")
_MAX_ENCLOSING_FOLDERS = 2  # around a download that is found inside one submission


@contextlib.contextmanager
def open_download(path: Path, left_out: set[Path], gradebook: Gradebook | None) -> Iterator[Download]:
    """A zip or a folder, without the files in `left_out`. The students' files can be read until the context ends."""
    place = display_path(path)
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            download = recognise(in_folder(path.resolve(), left_out), is_zip=False, gradebook=gradebook)
        else:
            try:
                archive = stack.enter_context(zipfile.ZipFile(path))
                download = recognise(in_zip(archive), is_zip=True, gradebook=gradebook)
            except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
                hint = "If its download was cut short, download it again."
                raise InputError("is not a folder or a zip file that can be read", hint=hint, place=place) from None
        if not download.students:
            raise InputError("holds no submissions", place=place)
        yield download


def recognise(entries: Iterable[Entry], is_zip: bool, gradebook: Gradebook | None = None) -> Download:
    """Files that the system does not explain become students of their own, so that no one's work is dropped.

    A gradebook settles names that can be read in two ways, and says who is in each group.
    """
    entries = list(entries)
    clutter = [
        FileFate(entry.path, entry.refusal or "clutter")
        for entry in entries
        if _is_ignored(entry) and not entry.path.endswith("/")
    ]
    files = [PlacedFile(entry.path, entry) for entry in entries if entry.path.strip("/") and not _is_ignored(entry)]
    files = _without_enclosing_folders(files, is_zip)
    system = _system_that_made(files) or plain.SYSTEM
    readmes = [FileFate(file.entry.path, "is no student's") for file in files if _is_readme(file)]
    download = _read(system, [file for file in files if not _is_readme(file)], gradebook)
    return replace(download, unowned=clutter + readmes + download.unowned)


def looks_like_a_download(paths: list[str]) -> bool:
    """Whether these paths, found inside one submission, are named as an LMS names a class's files."""
    student_ids: set[str] = set()
    for path in paths:
        parts = path.split("/")
        for depth in range(min(_MAX_ENCLOSING_FOLDERS + 1, len(parts))):
            inner_path = "/".join(parts[depth:])
            matches = [system.match(inner_path) for system in all_systems()]
            student_ids.update(match["id"] for match in matches if match)
    return len(student_ids) > 1


def _is_ignored(entry: Entry) -> bool:
    return is_clutter(entry.path.partition("/")[0]) or entry.path.startswith("../")


def _is_readme(file: PlacedFile) -> bool:
    return bool(_README.fullmatch(file.path.lower()))


def _read(system: LMS, files: list[PlacedFile], gradebook: Gradebook | None) -> Download:
    matched_files = []
    stray_files = []
    for file in files:
        if match := system.match(file.path):
            matched_files.append(MatchedFile(match, file.entry))
        else:
            stray_files.append(file)
    download = system.read_download(matched_files, gradebook)
    students = sorted_by_name(download.students + _strays(stray_files, download.students))
    if gradebook:
        students = sorted_by_name(system.with_owners(students, gradebook))
    return replace(download, students=students)


def _strays(files: list[PlacedFile], known_students: list[Student]) -> list[Student]:
    taken_ids = {student.id for student in known_students}
    return [
        replace(stray, id=f"{stray.id} (stray)") if stray.id in taken_ids else stray
        for stray in plain.SYSTEM.students_in(files)
    ]


def _system_that_made(files: list[PlacedFile]) -> LMS | None:
    """The system that explains the most files and folders at the top, if any does."""
    path_by_top = {}
    for file in files:
        is_in_folder = "/" in file.path
        path_by_top[file.top, is_in_folder] = file.path
    paths = list(path_by_top.values())
    systems = sorted(all_systems(), key=lambda system: system.download_precedence)
    counts = {system: system.count_own_paths(paths) for system in systems}
    best = max(systems, key=lambda system: counts[system])
    return best if counts[best] else None


def _without_enclosing_folders(files: list[PlacedFile], is_zip: bool) -> list[PlacedFile]:
    """A zip is often made of a folder. But in a plain folder, a lone folder is a lone student."""
    is_outermost = True
    while len({file.top for file in files}) == 1 and not _system_that_made(files):
        inner_files = _inside_top_folder(files)
        holds_only_folders = all("/" in file.path for file in inner_files)
        is_wrapper = is_zip and (is_outermost or holds_only_folders)
        if not inner_files or not (is_wrapper or _system_that_made(inner_files)):
            break
        files = inner_files
        is_outermost = False
    return files


def _inside_top_folder(files: list[PlacedFile]) -> list[PlacedFile]:
    inner_files = [PlacedFile(file.path.partition("/")[2], file.entry) for file in files]
    return [file for file in inner_files if file.path and not is_clutter(file.top)]
