"""Holds C++ to its rules."""

import functools
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

import tree_sitter_cpp

from judge.execution.source_layout import Texts
from judge.judging.rules.c_declarations import Declarations
from judge.judging.rules.c_mentions import Mention, mentions
from judge.judging.rules.c_tokens import CFile, Macro, read_files
from judge.judging.rules.syntax import BoundedParser, SourceFile
from judge.judging.rules.violation import Path, Violation, starts_with
from judge.specs import c_headers
from judge.specs.forbid import header_in

_MAX_NAMESPACES = 20  # that are open, or that are aliases of one another
_VARIANT_NAMESPACES = ("ranges", "pmr")  # std::ranges::sort is std::sort
_WORD = re.compile(r"\w*")


class _Rules:
    """Each mapping leads to the rule as it is shown."""

    def __init__(self, forbidden: list[str]) -> None:
        self.headers: dict[str, str] = {}
        self.names: dict[Path, str] = {}
        self.methods: dict[str, str] = {}
        for rule in forbidden:
            if header := header_in(rule):
                self.headers[c_headers.usual_name(header)] = f"<{header}>"
                for name in c_headers.names_in(header):
                    self.names.setdefault(("std", name), f"{name} from <{header}>")
            elif rule.startswith("."):
                self.methods[rule[1:]] = f"the method {rule}"
            else:
                path = tuple(rule.removeprefix("::").split("::"))
                self.names[path] = rule
                self.names[("std", *path)] = rule

    def broken_by(self, path: Path) -> str | None:
        plain_path = tuple(part for part in path if part not in _VARIANT_NAMESPACES)
        for variant in (path, plain_path):
            for length in range(len(variant), 0, -1):
                if rule := self.names.get(variant[:length]):
                    return rule
        return None


def violations(texts: Texts, forbidden: list[str]) -> Iterator[Violation]:
    return Checker(texts, forbidden, tree_sitter_cpp.language()).violations()


class Checker:
    def __init__(self, texts: Texts, forbidden: list[str], grammar: object) -> None:
        self.rules = _Rules(forbidden)
        self.parser = BoundedParser(grammar)
        self.files = read_files([SourceFile(name, text) for name, text in texts.items()])
        self.mentions = {file: list(mentions(file.tokens)) for file in self.files}
        self.macros: dict[str, list[Macro]] = defaultdict(list)
        self.open_namespaces: list[Path] = [(), ("std",)]  # a driver may open std
        self.aliases: dict[str, Path] = {}
        for file in self.files:
            self._read_namespaces(self.mentions[file])
            for macro in file.macros:
                self._read_macro(macro)
        self._broken_by = functools.cache(self._find_broken_rule)
        self._typed_methods = {path[-1] for path in self.rules.names if len(path) > 2}

    def _read_namespaces(self, found: list[Mention]) -> None:
        for index, mention in enumerate(found):
            if mention.before != "namespace":
                continue
            if mention.after == "=" and index + 1 < len(found):
                self.aliases[mention.path[0]] = found[index + 1].path
            elif mention.after in (";", "") and len(self.open_namespaces) < _MAX_NAMESPACES:
                namespace = self._without_aliases(mention.path)
                self.open_namespaces += {namespace, ("std", *namespace)} - set(self.open_namespaces)

    def _read_macro(self, macro: Macro) -> None:
        self.macros[macro.name].append(macro)
        self._read_namespaces(list(mentions(macro.body)))
        if [token.text for token in macro.body] == ["std"]:
            self.aliases[macro.name] = ("std",)

    def violations(self) -> Iterator[Violation]:
        own_files = {posixpath.basename(file.source.name) for file in self.files}
        used_macros = self._used_macros()
        for file in self.files:
            for include in file.includes:
                is_own = include.is_quoted and posixpath.basename(include.header) in own_files
                rule = self.rules.headers.get(c_headers.usual_name(include.header))
                if rule and not is_own:
                    yield Violation(file.source.name, file.source.line_at(include.start), rule)
            yield from self._check(file, self.mentions[file], in_macro=False)
            for macro in file.macros:
                if macro.name in used_macros:  # a contest template defines many that it never uses
                    found = [mention for mention in mentions(macro.body) if mention.path[0] not in macro.parameters]
                    yield from self._check(file, found, in_macro=True)

    def _used_macros(self) -> set[str]:
        used = self.macros.keys() & {token.text for file in self.files for token in file.tokens}
        pending = list(used)
        while pending:
            words = {token.text for macro in self.macros[pending.pop()] for token in macro.body}
            newly_used = {word for word in words if word in self.macros and word not in used}
            used |= newly_used
            pending += newly_used
        return used

    def _check(self, file: CFile, found: list[Mention], in_macro: bool) -> Iterator[Violation]:
        for mention in found:
            is_trailing_type = mention.before == "->" and mention.receiver == ")" and len(mention.path) > 1
            if mention.receiver is None or is_trailing_type:
                rule = self._by_name(file, mention, in_macro)
            else:
                rule = self._by_method(file, mention)
            if rule:
                yield Violation(file.source.name, file.source.line_at(mention.start), rule)

    def _by_name(self, file: CFile, mention: Mention, in_macro: bool) -> str | None:
        rule = self._broken_by(mention.path)
        is_from_std = starts_with(self._without_aliases(mention.path), ("std",)) if rule else False
        if rule and not is_from_std and self._is_own(file, mention, in_macro):
            return None
        return rule

    def _find_broken_rule(self, written: Path) -> str | None:
        path = self._without_aliases(written)
        for namespace in self.open_namespaces:
            if rule := self.rules.broken_by(namespace + path):
                return rule
        return None

    def _without_aliases(self, path: Path) -> Path:
        for _ in range(_MAX_NAMESPACES):
            if path[0] not in self.aliases:
                break
            path = self.aliases[path[0]] + path[1:]
        return path

    def _is_own(self, file: CFile, mention: Mention, in_macro: bool) -> bool:
        name = mention.path[0]
        declarations = self._declarations
        if self.parser.has_given_up or name in self.macros or name in self._declared_unparsed:
            return True
        if name in self._macro_arguments and mention.after != "(":  # as `count` is after `REP(count, n)`
            return True
        if in_macro:
            return name in declarations.names
        facts = declarations.facts[file]
        if mention.start in facts.declared_at:
            return True
        if mention.before != "::":
            if name in facts.visible and mention.start in facts.visible[name]:
                return True
            if name in declarations.members and mention.start in facts.sees_all_members:
                return True
        return self._fits(file, mention, declarations.globals.get(name, set()))

    def _by_method(self, file: CFile, mention: Mention) -> str | None:
        name = mention.path[-1]
        is_suspect = name in self.rules.methods or name in self._typed_methods
        if not is_suspect or mention.after not in ("(", "<") or name in self.macros:
            return None
        declarations = self._declarations
        if self.parser.has_given_up or name in self._declared_unparsed:
            return None
        own_counts = declarations.members.get(name, set())
        # An arrow may lead through a smart pointer to a class of the student's.
        owner = declarations.library_type(mention.receiver or "") if mention.before == "." else None
        if owner and owner not in self.macros and mention.after == "(":
            return self.rules.methods.get(name) or self.rules.names.get(("std", owner, name))
        return None if self._fits(file, mention, own_counts) else self.rules.methods.get(name)

    def _fits(self, file: CFile, mention: Mention, own_counts: set[range]) -> bool:
        """In `void sort(vector<int>& v) { sort(v.begin(), v.end()); }`, the call has too many arguments to fit."""
        starts = self._declarations.facts[file].arguments.get(mention.start)
        # A macro such as all(v) may stand for several arguments.
        if starts is None or any(_word_at(file, start) in self.macros for start in starts):
            return bool(own_counts)
        return any(len(starts) in accepted for accepted in own_counts)

    @functools.cached_property
    def _declarations(self) -> Declarations:
        """Most solutions mention no forbidden name, and are never parsed."""
        return Declarations(self.files, self.parser)

    @functools.cached_property
    def _declared_unparsed(self) -> set[str]:
        """Names that seem to be declared where macros have misled the parser, or inside a macro."""
        names = set()
        for file in self.files:
            facts = self._declarations.facts[file]
            for mention in self.mentions[file]:
                may_follow_a_type = mention.before in (">", "*", "&", ",") and mention.start in facts.unparsed
                is_label = mention.before in (";", "{", "}") and mention.after == ":"
                if (mention.follows_a_type or may_follow_a_type or is_label) and mention.start not in facts.declared_at:
                    names.add(mention.path[0])
            for macro in file.macros:
                names.update(mention.path[0] for mention in mentions(macro.body) if mention.follows_a_type)
        return names

    @functools.cached_property
    def _macro_arguments(self) -> set[str]:
        """The names that are given to a macro as a whole argument. The macro may declare them."""
        names = set()
        for file in self.files:
            in_macro_call = [False]  # for each open bracket
            for before, token, after in zip(file.tokens, file.tokens[1:], file.tokens[2:], strict=False):
                if token.text == "(":
                    in_macro_call.append(before.text in self.macros)
                elif token.text == ")" and len(in_macro_call) > 1:
                    in_macro_call.pop()
                elif in_macro_call[-1] and before.text in ("(", ",") and after.text in (",", ")"):
                    names.add(token.text)
        return names


def _word_at(file: CFile, offset: int) -> str:
    word = _WORD.match(file.source.text, offset)
    return word[0] if word else ""
