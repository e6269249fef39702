"""An extension that adds a problem, a game, a checker, a loader, a report and a command."""

import csv
from pathlib import Path

import click

from judge import hookimpl


@hookimpl
def judge_problems():
    return [Path(__file__).parent / name for name in ("palindromes", "guess")]


@hookimpl
def judge_checkers():
    def any_case(arguments, expected, actual):
        return None if expected.lower() == actual.lower() else f"expected {expected}, got {actual}"

    return {"any_case": any_case}


@hookimpl
def judge_load_spec(folder):
    """Makes a problem of a folder whose cases.csv has the columns `input` and `answer`."""
    if not (folder / "cases.csv").exists():
        return None
    with open(folder / "cases.csv", encoding="utf-8-sig", newline="") as file:
        return {"judge": 1, "name": folder.resolve().name, "groups": {"all": {"cases": list(csv.DictReader(file))}}}


@hookimpl
def judge_reports():
    return {"brief": lambda data: "\n".join(f"{r['solution']} {r['verdict']}" for r in data["results"])}


@hookimpl
def judge_commands():
    @click.command()
    @click.argument("word")
    def mirror(word):
        """Turn a word into a palindrome."""
        click.echo(word + word[-2::-1])

    return [mirror]
