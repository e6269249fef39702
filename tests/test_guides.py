"""The manual: its commands work, its links lead somewhere, and the help has examples."""

import os
import re
import subprocess
from pathlib import Path

import click
import pytest

from judge.cli.main import cli
from tests.conftest import JUDGE, ROOT, judge, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    ("guide", "statuses"),
    [("student", [0, 0, 1, 0, 0, 1, 0]), ("setter", [0, 0, 0, 0, 0, 1]), ("instructor", [0, 0, 0, 0])],
    ids=["student", "setter", "instructor"],
)
def test_a_guide_can_be_followed(guide, statuses, confined):
    Path("examples").symlink_to(ROOT / "examples")
    environment, ended, printed = os.environ | {"PATH": f"{Path(JUDGE).parent}:{os.environ['PATH']}"}, [], ""
    for kind, text in re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / f"docs/{guide}.md").read_text()):
        if kind == "python":
            write({"mine.py": text})
        elif kind == "text":
            assert text in printed
        for line in text.splitlines() if kind == "sh" else ():
            done = subprocess.run(line, shell=True, capture_output=True, text=True, env=environment)
            ended, printed = [*ended, done.returncode], done.stdout + done.stderr
    assert ended == statuses, printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    broken = []
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        titles = re.findall(r"(?m)^#+ (.*)", path.read_text()) if anchor and path.exists() else []
        anchors = ["", *(re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles)]
        broken += [f"{target}#{anchor}"] * (not path.exists() or anchor not in anchors)
    assert broken == []


def test_every_command_has_an_example_and_every_flag_is_in_the_manual():
    context, manual = click.Context(cli), "".join(page.read_text() for page in PAGES)
    commands = {name: cli.get_command(context, name) for name in cli.list_commands(context)}
    assert [
        name for name, command in commands.items() if not re.search(rf"Example:\n.*judge {name}", command.help)
    ] == []
    flags = {each.opts[0] for command in commands.values() for each in command.params if isinstance(each, click.Option)}
    assert [flag for flag in flags if not re.search(rf"{flag}\b", manual)] == []


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("st", "stress"),
        ("run l", "landmines"),
        ("scale landmines tw", "twoway"),
        ("arena ch", "champion"),
        ("grade --si", "--similarity"),
    ],
)
def test_completion_in_bash(typed, offered):
    script = judge(env={"_JUDGE_COMPLETE": "bash_source"}).stdout
    press = f"COMP_WORDS=(judge {typed}); COMP_CWORD={len(typed.split())}; _judge_completion {JUDGE}"
    assert judge("-c", f"{script}\n{press}; echo ${{COMPREPLY[@]}}", command=["bash"]).stdout == f"{offered}\n"
