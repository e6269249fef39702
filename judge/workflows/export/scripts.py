"""The scripts and notes that go into an export."""

import shlex
from pathlib import Path

import jinja2

from judge.model.text import number


def render(name: str, **values: object) -> bytes:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(
        loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["quote"] = shlex.quote
    environment.filters["points"] = lambda points: "1 point" if points == 1 else f"{number(points)} points"
    return environment.get_template(f"{name}.in").render(values).encode()
