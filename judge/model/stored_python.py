"""Python that is not stored as the student wrote it, and how to get back to what they wrote.

A notebook is stored as one Python file, so that whatever reads Python can read it. Each cell is padded to the same
number of lines, which the file's name gives: line 302 of `hw.ipynb.100.py` is line 2 of cell 3 of `hw.ipynb`.
So a file's name and a line's number are enough to tell a place.
"""

import re

NOTEBOOK = ".ipynb"
LEFT_OUT_REMARK = "#<left out> "  # comes before a line of a notebook that is not run
LEFT_OUT_CALL = "__left_out__"  # stands for a statement that is not run, and raises the reason
ENTRY_ENDING = ".entry.py"  # keeps a solution's first file from hiding a module of its own name
REFUSED_MODULE = "# This stands for a module that may not be imported.\n"
_STORED_NOTEBOOK = r"(?is)(?P<name>.*\.ipynb)\.(?P<cell_length>10{2,7})\.py"


def notebook_ending(cell_length: int) -> str:
    """What is added to a notebook's name when it is stored."""
    return f".{cell_length}.py"


def is_stored_notebook(file: str) -> bool:
    return _match_notebook(file) is not None


def written_name(file: str) -> str:
    """A stored file's name as the student knows it."""
    if notebook := _match_notebook(file):
        return notebook["name"]
    return file.removesuffix(ENTRY_ENDING) if file.endswith(f".py{ENTRY_ENDING}") else file


def position_in(file: str, line: int) -> str:
    """Such as "line 2", or in a notebook "cell 3, line 2"."""
    notebook = _match_notebook(file)
    if not notebook:
        return f"line {line}"
    cell, line_in_cell = divmod(line, int(notebook["cell_length"]))
    return f"cell {cell}, line {line_in_cell}"


def place_in(file: str, line: int) -> str:
    return f"{written_name(file)}, {position_in(file, line)}"


def written_line(line: str) -> str:
    """A line of a stored notebook as the student wrote it."""
    _, remark, original = line.partition(LEFT_OUT_REMARK)
    return original if remark else line


def without_padding(text: str) -> str:
    """The code of a stored notebook, with two blank lines between its cells."""
    return re.sub(r"\n{4,}", "\n\n\n", text).lstrip("\n")


def _match_notebook(file: str) -> re.Match[str] | None:
    return re.fullmatch(_STORED_NOTEBOOK, file) if NOTEBOOK in file.lower() else None
