"""The files that were chosen as a problem's solution, and how they are laid out to be judged."""

import os
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.grading.files.unpacking import File
from judge.model.files import HEADERS, Tree


class SolutionLayout(NamedTuple):
    tree: Tree  # by their paths below the folder that holds them all
    package: str  # that folder's name, as Python could import it
    entry: str


class _PlacedFile(NamedTuple):
    path: PurePosixPath
    data: bytes


@dataclass(frozen=True)
class Choice:
    files: list[File] = field(default_factory=list)  # the entry comes first
    language: str = ""
    note: str = ""  # why there is none, or why the choice is in doubt
    spares: list[str] = field(default_factory=list)  # less likely files that might be a solution too
    folders: int = 1  # how many at the top hold an equally likely one

    def layout(self) -> SolutionLayout:
        root = os.path.commonpath([os.path.dirname(file.path) for file in self.files])
        files = [
            _PlacedFile(PurePosixPath(file.path + file.stored_ending).relative_to(root), file.data)
            for file in self.files
        ]
        return SolutionLayout(
            tree=_as_tree(files + _headers_beside_sources(files)),
            package=re.sub(r"\W", "_", os.path.basename(root)) or "submission",
            entry=str(files[0].path),
        )


def _headers_beside_sources(files: list[_PlacedFile]) -> list[_PlacedFile]:
    """A header in include/ is found by its bare name in the student's own build."""
    source_folders = sorted({file.path.parent for file in files if file.path.suffix not in HEADERS})
    headers = [file for file in files if file.path.suffix in HEADERS]
    return [_PlacedFile(folder / header.path.name, header.data) for header in headers for folder in source_folders]


def _as_tree(files: list[_PlacedFile]) -> Tree:
    """Of two files that cannot both be on a disk, the first is kept."""
    kept: list[_PlacedFile] = []
    for file in files:
        if not any(_collide(file.path, other.path) for other in kept):
            kept.append(file)
    return {str(file.path): file.data for file in kept}


def _collide(one: PurePosixPath, other: PurePosixPath) -> bool:
    return one == other or other in one.parents or one in other.parents
