"""A submission's files as staff read them, within limits that keep a page small."""

from dataclasses import dataclass

from judge.grading.files.archives import Entry, Unreadable
from judge.grading.files.unpacking import File, Unpacked
from judge.model.text import decode

MAX_FILES = 40
MAX_FILE_CHARACTERS = 100_000
MAX_CHARACTERS = 400_000
_MAX_OTHER_FILES = 5


@dataclass(frozen=True)
class ShownFile:
    path: str  # as the student knows it
    text: str  # of a notebook, the Python that is stored for it
    judged_for: list[str]  # the names of the problems
    stored_ending: str = ""  # for a notebook
    is_cut_short: bool = False


def shown_files(unpacked: Unpacked, problems_by_origin: dict[str, list[str]]) -> list[ShownFile]:
    """Those that were judged come first. Text that is not code, such as a README or a text entry, comes last."""
    code = sorted(unpacked.files, key=lambda file: file.origin not in problems_by_origin)
    small_files = [other for other in unpacked.others if other.entry.size <= MAX_FILE_CHARACTERS]
    others = [_as_text_file(other.path, other.entry) for other in small_files[:_MAX_OTHER_FILES]]
    shown = []
    room = MAX_CHARACTERS
    for file in [*code, *filter(None, others)][:MAX_FILES]:
        text = decode(file.data)
        padding = text.count("\n") if file.stored_ending else 0
        length = min(room, MAX_FILE_CHARACTERS) + padding
        room -= min(len(text), length) - padding
        problems = problems_by_origin.get(file.origin, [])
        shown.append(ShownFile(file.path, text[:length], problems, file.stored_ending, len(text) > length))
    return shown


def _as_text_file(path: str, entry: Entry) -> File | None:
    try:
        data = entry.read(MAX_FILE_CHARACTERS)
    except Unreadable:
        return None
    is_text = "\0" not in decode(data) and not data.startswith(b"%PDF")
    return File(path, entry.path, data, upload=0) if is_text else None
