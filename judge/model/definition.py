"""A problem and a solution as a worker knows them. Files travel by digest."""

from typing import Any, Literal

from msgspec import Struct

from judge.model.cases import Call
from judge.model.limits import Limits
from judge.model.signature import Interface, Signature


class Source(Struct, frozen=True):
    """A solution's code: the digest of its files, and how to enter them."""

    files: str
    package: str = ""  # the name under which a folder is imported
    entry: str = ""  # the file to load; found by looking when empty
    attribute: str = ""  # the object that an entry point names
    libraries: dict[str, str] = {}
    language: str = "python"


class LanguageSetup(Struct, frozen=True):
    flags: str | None = None
    driver: dict[str, str] = {}  # its name and text, and then the headers beside it
    includes: str = ""  # the name under which the driver includes the solution


class CheckerProgram(Struct, frozen=True):
    source: str
    protocol: Literal["testlib", "kattis", "interactive"]
    flags: str | None = None  # for its compiler


class Definition(Struct, frozen=True, kw_only=True):
    """All of a problem that a worker needs, apart from the cases."""

    name: str
    kind: str  # of the cases that are in no group: generated for a search, typed or saved
    signature: Signature
    checker: Call
    limits: Limits
    imports: list[str] = []
    code: str | None = None  # the digest of problem.py and the files beside it
    libraries: dict[str, str] = {}
    reference: str | None = None
    languages: dict[str, LanguageSetup] = {}
    checker_program: CheckerProgram | None = None
    generator_program: str | None = None  # stands in for every generator
    move: Signature | None = None  # a game's; the signature then makes the bot
    options: dict[str, str] = {}  # a game's defaults
    forbid: dict[str, list[str]] = {}  # names, by language
    module: str = ""  # the name by which unit tests import the solution; empty if there are none
    tested_names: list[str] = []  # what they take from it
    kind_settings: dict[str, Any] = {}  # the spec's values for its kind's `own_keys`

    @property
    def interface(self) -> Interface:
        return Interface(self.signature, self.move)
