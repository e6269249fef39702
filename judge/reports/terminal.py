"""Pieces that every text report uses. Colour is always added; the command line strips it where it must."""

import textwrap
from collections.abc import Collection, Sequence

import click

MEANINGS = {
    "AC": "accepted",
    "WA": "wrong answer",
    "TLE": "time limit exceeded",
    "MLE": "memory limit exceeded",
    "OLE": "output limit exceeded",
    "RTE": "run-time error",
    "CE": "does not compile, import or fit the signature",
    "JE": "the judge's or the problem's fault, not the solution's",
}
_COLOURS = {"AC": "green", "TLE": "yellow", "MLE": "yellow", "OLE": "yellow", "JE": "magenta"}


def verdict(name: str) -> str:
    return click.style(name, fg=_COLOURS.get(name, "red"), bold=name != "AC")


def meanings_of(verdicts: Collection[str]) -> str:
    return "; ".join(f"{name}: {meaning}" for name, meaning in MEANINGS.items() if name in verdicts)


def heading(text: str) -> str:
    return click.style(text, bold=True)


def section(title: str, lines: list[str]) -> str:
    return "\n".join([heading(title), *(f"  {line}" for line in lines)])


def table(headers: Sequence[str], rows: Sequence[Sequence[object]], right: Sequence[str] = ()) -> str:
    from tabulate import tabulate  # slow to import, and `judge solve` prints no table

    align = ["right" if header in right else "left" for header in headers]
    return tabulate(rows, headers, disable_numparse=True, colalign=align if rows else None)


def labelled(label: str, text: str) -> list[str]:
    """A short text beside its label, or a longer one below it. Nothing for an empty text."""
    if "\n" in text:
        return [f"  {label}:", textwrap.indent(text, "    ")]
    return [f"  {label + ':':<10}{text}"] if text else []
