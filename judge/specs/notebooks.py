"""Turns a Jupyter notebook into the Python file that is stored for it. Outputs and metadata leave no trace."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import InputError
from judge.model.files import MB, Tree, display_path, read_bytes
from judge.model.stored_python import LEFT_OUT_CALL, LEFT_OUT_REMARK, notebook_ending
from judge.model.text import decode, printable

MAX_NOTEBOOK_BYTES = 64 * MB
MAX_NOTEBOOKS = 20
_MAX_PADDED_LINES = 2_000_000
_CPU_SECONDS = 5
_LEAST_CELL_LENGTH = 100
_CONVERTER = Path(__file__).with_name("notebook_cells.py")


class UnusableNotebook(Exception):
    def __init__(self, cause: str, hint: str) -> None:
        """The `cause` is in words that follow the notebook's name."""
        super().__init__(cause)
        self.cause = cause
        self.hint = hint


class NotebookCode(NamedTuple):
    ending: str  # to be added to the notebook's name
    data: bytes


def read_notebook(path: Path) -> NotebookCode:
    try:
        return code_of_notebook(read_bytes(path, MAX_NOTEBOOK_BYTES))
    except UnusableNotebook as error:
        raise InputError(error.cause, hint=error.hint, place=display_path(path)) from None


def read_notebooks(folder: Path, paths: list[Path], are_optional: bool) -> Tree:
    """Those of a folder. One that cannot be read matters only if nothing else could be the solution."""
    if len(paths) > MAX_NOTEBOOKS and not are_optional:
        hint = "Name the one that is the solution."
        raise InputError(f"holds more than {MAX_NOTEBOOKS} notebooks", hint=hint, place=display_path(folder))
    tree = {}
    errors = []
    for path in paths[:MAX_NOTEBOOKS]:
        try:
            code = read_notebook(path)
            tree[path.relative_to(folder).as_posix() + code.ending] = code.data
        except InputError as error:
            errors.append(error)
    if errors and not (tree or are_optional):
        raise errors[0]
    return tree


def code_of_notebook(data: bytes) -> NotebookCode:
    """It is laid out as `model/stored_python.py` describes."""
    cells = [cell.split("\n") for cell in _python_cells(data)]
    longest = max(map(len, cells), default=0)
    cell_length = _LEAST_CELL_LENGTH
    while cell_length <= longest:
        cell_length *= 10
    if cell_length * len(cells) > _MAX_PADDED_LINES:
        raise UnusableNotebook("has too many cells for the length of its longest", "Split that cell, or remove some.")
    lines: list[str] = []
    for number, cell in enumerate(cells, start=1):
        lines += [""] * (number * cell_length - len(lines))
        lines += cell
    return NotebookCode(notebook_ending(cell_length), "\n".join([*lines, ""]).encode())


def _python_cells(data: bytes) -> list[str]:
    command = [sys.executable, "-I", "-S", str(_CONVERTER), str(_CPU_SECONDS), LEFT_OUT_REMARK, LEFT_OUT_CALL]
    done = subprocess.run(command, input=decode(data).encode(), capture_output=True)
    if done.returncode:
        hint = "Clear its outputs, and remove the cells that the solution does not need."
        raise UnusableNotebook("takes too much time or memory to read", hint)
    reply = json.loads(done.stdout)
    if "cause" in reply:
        raise UnusableNotebook(printable(reply["cause"]), reply["hint"])
    cells: list[str] = reply["cells"]
    return cells


def notebook_with(code: str) -> str:
    """The text of a notebook whose one cell holds this code."""
    source = code.strip("\n").splitlines(keepends=True)
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "id": "solution",
        "metadata": {},
        "outputs": [],
        "source": source,
    }
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {"cells": [cell], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
