"""How a student kit installs and starts its judge. Kits that carry the same judge share one installation."""

from collections.abc import Iterable
from typing import NamedTuple

import judge
from judge.execution.packages import distributions_for
from judge.model.files import Tree
from judge.model.store import cache_key, digest
from judge.workflows.export import wheel
from judge.workflows.export.scripts import render

_DIGITS = 12


class SharedSetup(NamedTuple):
    wheel: bytes
    distributions: list[str]  # what the problems let a solution import

    @property
    def folder(self) -> str:
        """As the student's shell expands it."""
        name = f"{judge.__version__}-{digest(self.wheel)[:_DIGITS]}"
        return "${XDG_DATA_HOME:-$HOME/.local/share}/plugjudge/" + name

    @property
    def stamp(self) -> str:
        """A file in that folder, which says that these distributions are installed too."""
        return f"ready-{cache_key(self.distributions)[:_DIGITS]}"

    def files(self) -> Tree:
        return {"setup.sh": render("kit/setup.sh", setup=self, wheel=wheel.NAME), wheel.NAME: self.wheel}

    def judge_launcher(self, top: str) -> bytes:
        """`top` leads from the launcher's folder to the one with setup.sh."""
        return render("kit/launcher", setup=self, top=top, purpose="the judge", arguments="-I -m judge")

    def pytest_launcher(self, top: str) -> bytes:
        return render("kit/launcher", setup=self, top=top, purpose="pytest", arguments="-m pytest")


def setup_for(imports: Iterable[str]) -> SharedSetup:
    return SharedSetup(wheel.core_wheel(), distributions_for(imports))
