"""A spec's groups, and their cases."""

import codecs
import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from judge.model import longtext
from judge.model.cases import Call, Case, StoredText
from judge.model.errors import InputError, unknown_name
from judge.model.files import read_bytes
from judge.model.signature import RAW_TEXT, python_type
from judge.model.store import Store, cache_key, seed_from
from judge.model.text import decode
from judge.specs import typed
from judge.specs.games import choose_options, games
from judge.specs.names import check_name
from judge.specs.nodes import Node
from judge.specs.problem import Group
from judge.specs.schema import MAX_CASES, GameSpec, GroupSpec, Spec
from judge.specs.textform import FLOAT

_INLINE_BYTES = 4096
_TEXT_KEYS = ("input", "input_file", "answer", "answer_file", "name", "args", "checker_args", "worth")


class Groups:
    def __init__(self, spec: Spec, root: Node, folder: Path, store: Store, seed: int) -> None:
        self.spec, self.root, self.folder, self.store, self.seed = spec, root, folder, store, seed
        self.signature = spec.signature or RAW_TEXT
        self.case_count = 0

    def group(self, name: str, spec: GroupSpec, has_reference: bool) -> Group:
        node = self.root.find("groups", name)
        check_name(name, node)
        for index, needed in enumerate(spec.needs):
            if needed not in self.spec.groups:
                raise unknown_name("group", needed, self.spec.groups, node.find("needs", index).place)
        for wrong in ("cases", "generate", "scoring") if self.spec.game else ("games", "options", "ladder"):
            if node.find(wrong) is not node:
                hint = "A game's groups have games, options and a ladder." if self.spec.game else "It needs a 'game'."
                raise node.find(wrong).error(f"'{wrong}' has no meaning in this problem", hint)
        if self.spec.game:
            return self.game_group(name, spec, self.spec.game, node)
        cases: list[Case] = []
        for index in range(len(spec.cases)):
            self.count(1, node)
            cases.append(self.listed_case(f"{name}/{index + 1}", name, node.find("cases", index)))
        uses: Counter[str] = Counter()
        for index, entry in enumerate(spec.generate):
            at = node.find("generate", index)
            times = typed.read(entry["count"], int, "count") if "count" in entry else 1
            self.count(times, at.find("count"))
            call = read_call({key: value for key, value in entry.items() if key != "count"}, at)
            recipe = cache_key(self.seed, self.spec.name, name, call)
            for _ in range(times):
                # The index counts uses of this recipe, so adding another entry changes no case.
                seed = seed_from(recipe, uses[recipe])
                uses[recipe] += 1
                cases.append(Case(f"{name}/{len(cases) + 1}", name, generator=call, seed=seed, place=at.place))
        if not spec.points:
            cases = [replace(case, unscored=True) for case in cases]
        if not cases:
            raise node.error(f"the group '{name}' has no cases", "Give it cases or generate.")
        if repeated := [name for name, uses in Counter(case.name for case in cases).items() if uses > 1]:
            raise node.error(f"two cases are called {repeated[0]}", "Rename one.")
        unanswered = next((case for case in cases if case.answer is UNSET), None)
        if unanswered and not has_reference:
            hint = "List an answer, or add 'solutions: {NAME: reference}'."
            raise InputError("this case has no answer, and there is no reference", hint=hint, place=unanswered.place)
        return Group(name, spec.points, spec.public, spec.scoring, cases, spec.needs)

    def game_group(self, name: str, spec: GroupSpec, game: GameSpec, node: Node) -> Group:
        if not spec.games:
            raise node.error(f"the group '{name}' has no games", "Add 'games: 100'.")
        self.count(spec.games, node.find("games"))
        place, ladder = node.find("options").place, {}
        for rate, share in spec.ladder.items():
            if not (FLOAT.fullmatch(rate) and 0 <= float(rate) <= 1):
                raise node.find("ladder", rate).error(f"{rate!r} is not a win rate", "Write it like 0.4.")
            ladder[float(rate)] = share
        options = choose_options(game.options, spec.options, place)
        cases = games(self.seed, self.spec.name, name, options, range(1, spec.games + 1), place)
        return Group(name, spec.points, spec.public, "games", cases, spec.needs, dict(sorted(ladder.items())))

    def listed_case(self, name: str, group: str, node: Node) -> Case:
        if not self.spec.signature:
            return self.text_case(name, group, node)
        wanted = self.signature.arguments
        given = typed.fields(node, "the case", [*wanted, "answer"], wanted)
        arguments = {name: typed.read(given[name], python_type(kind), name) for name, kind in wanted.items()}
        returns = python_type(self.signature.returns)
        answer = typed.read(given["answer"], returns, "answer") if "answer" in given else UNSET
        return Case(name, group, arguments, answer, place=node.place)

    def text_case(self, name: str, group: str, node: Node) -> Case:
        given = typed.fields(node, "the case", _TEXT_KEYS, ())

        def value(key: str, kind: Any, default: Any) -> Any:
            return typed.read(given[key], kind, key) if key in given else default

        def text(key: str) -> Any:
            if f"{key}_file" not in given:
                return value(key, str, UNSET)
            if key in given:
                raise given[key].error(f"the case has both {key} and {key}_file", "Keep one.")
            return self.read_file(given[f"{key}_file"])

        if (stdin := text("input")) is UNSET:
            raise node.error("the case lacks the key 'input'", "Add 'input' or 'input_file'.")
        name = f"{group}/{value('name', str, '')}" if "name" in given else name
        extras = value("args", list[str], []), value("checker_args", list[str], []), value("worth", float, 0)
        return Case(name, group, {"input": stdin}, text("answer"), None, 0, node.place, *extras)

    def read_file(self, node: Node) -> str | StoredText:
        path = self.folder / typed.read(node, str, "a file's name")
        try:
            if path.stat().st_size <= _INLINE_BYTES:
                with contextlib.suppress(UnicodeDecodeError):
                    return b"".join(_tidied(path)).decode()
            return StoredText(self.store.put_chunks(_tidied(path)))
        except OSError as error:
            raise node.error(f"{node.value} cannot be read: {error.strerror}") from None

    def count(self, more: int, node: Node) -> None:
        self.case_count += more
        if more < 1:
            raise node.error(f"count must be at least 1, not {more}")
        if self.case_count > MAX_CASES:
            raise node.error(f"the problem has more than {MAX_CASES:,} cases", "Use fewer.")


def read_call(entry: dict[str, Node], node: Node) -> Call:
    name = next((key for key in entry if key.lower() == "with"), None)
    if name is None:
        raise node.error("this lacks the key 'with'", "Write it as {with: NAME, ...}.")
    parameters = {key: typed.guess(value) for key, value in entry.items() if key != name}
    return Call(typed.read(entry[name], str, "with"), parameters)


def _tidied(path: Path) -> Iterator[bytes]:
    """A file's bytes with no BOM, and with line feeds alone. What is not text is left as it is."""
    chunks = longtext.byte_chunks(path)
    first, held = next(chunks, b""), b""
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield decode(read_bytes(path)).encode()
    elif b"\0" in first:
        yield from itertools.chain([first], chunks)
    else:
        for chunk in itertools.chain([first.removeprefix(codecs.BOM_UTF8)], chunks):
            data = held + chunk
            ended = data.rstrip(b"\r")  # a line feed may follow in the next chunk
            held = data[len(ended) :]
            yield _with_line_feeds(ended)
        yield _with_line_feeds(held)


def _with_line_feeds(data: bytes) -> bytes:
    """Python's csv module, on Windows, ends a line in two carriage returns and a line feed."""
    return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
