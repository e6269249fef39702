"""A solution made ready to run. See python_runner.py and command_runner.py."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import msgspec

from judge.execution import messages
from judge.execution.drivers.call_code import CallWriter
from judge.execution.process import Process
from judge.execution.supervisor import Input, Supervisor
from judge.model.files import Tree
from judge.model.language import Language
from judge.model.limits import Limits


class Mode(msgspec.Struct, frozen=True):
    """How a program is to be run, where that is not as it stands."""

    driven: bool = False  # under the problem's driver, in place of any main of its own
    seeded: bool = False  # its first argument seeds its random numbers
    sanitized: bool = False
    fatal: bool = False  # a denied try at starting a process, or at using the network, ends it with SIGSYS


class Misfit(NamedTuple):
    """Why a function, a constructor or a method does not fit the signature."""

    cause: str
    comparison: str  # the wanted declaration beside the solution's


class Runner:
    """`survey` says what form the solution has, or why it cannot run. `sources` are for showing its lines."""

    survey: messages.Survey
    sources: Tree
    supervisor: Supervisor | None = None
    language: Language | None = None
    call_writer: CallWriter | None = None  # if the judge calls its function or class
    misfits: Mapping[str, Misfit] = MappingProxyType({})  # by name, for a driver that finds one only as it runs

    def start(self, limits: Limits, stdin: Input = None, args: Sequence[str] = ()) -> AbstractContextManager[Process]:
        raise NotImplementedError

    @property
    def scratch(self) -> Path:
        assert self.supervisor
        return Path(self.supervisor.scratch)

    def close(self) -> None:
        if self.supervisor:
            self.supervisor.close()
