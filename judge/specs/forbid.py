"""Reads a spec's `forbid`: the names, imports and headers that a solution may not use."""

import builtins
import functools
import importlib
import importlib.util
import re
import sys
from collections.abc import Collection

from judge.model.errors import closest_name, unknown_name
from judge.specs import c_headers
from judge.specs.nodes import Node

_NAME = r"[^\W\d]\w*"
_HEADER = r"<[\w./+-]+>|[\w./+-]+\.h(pp)?"
_FORMS = {
    "python": (rf"\.{_NAME}|{_NAME}(\.{_NAME})*", "sorted, heapq, collections.OrderedDict or .sort"),
    "c": (rf"{_NAME}|{_HEADER}", "qsort or <string.h>"),
    "cpp": (rf"\.{_NAME}|(::)?{_NAME}(::{_NAME})*|{_HEADER}", "std::sort, <algorithm> or .sort"),
    "java": (rf"\.{_NAME}|{_NAME}(\.{_NAME})*(\.\*)?", "java.util.TreeMap, java.util.Arrays.sort or .sort"),
}
_LANGUAGE_ALIASES = {"c++": "cpp", "pypy": "python"}
_TYPO_LIKENESS = 0.8


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Written bare, these can only be headers. A bare `list` or `string` is the type.
_BARE_HEADERS = _words("""
    algorithm numeric functional iterator utility memory iostream sstream fstream iomanip
    cassert cctype climits cmath cstdint cstdio cstdlib cstring ctime
""")
# Importing these has no effect, and their members are the same on every system.
_COMMON_MODULES = _words("""
    array bisect builtins cmath collections copy decimal fractions functools graphlib heapq itertools json math
    operator queue random re statistics string
""")
# A spec that names one of these must also load on a Python from before it.
_NEWER_NAMES = _words("""
    batched binomialvariate call cbrt exp2 fma from_number heapify_max heappop_max heappush_max heappushpop_max
    heapreplace_max is_integer is_none is_not_none kde kde_random replace sumprod tomllib
""")
_JAVA_UTIL_TWINS = ("random", "stream", "Formattable")  # real, though they look like typos
JAVA_UTIL_CLASSES = _words("""
    AbstractCollection AbstractList AbstractMap AbstractQueue AbstractSequentialList AbstractSet ArrayDeque ArrayList
    Arrays Base64 BitSet Calendar Collection Collections Comparator ConcurrentModificationException Currency Date
    Deque Dictionary DoubleSummaryStatistics EmptyStackException EnumMap EnumSet Enumeration Formatter
    GregorianCalendar HashMap HashSet Hashtable HexFormat IdentityHashMap InputMismatchException IntSummaryStatistics
    Iterator LinkedHashMap LinkedHashSet LinkedList List ListIterator Locale LongSummaryStatistics Map NavigableMap
    NavigableSet NoSuchElementException Objects Optional OptionalDouble OptionalInt OptionalLong PrimitiveIterator
    PriorityQueue Properties Queue Random RandomAccess Scanner SequencedCollection SequencedMap SequencedSet Set
    SimpleTimeZone SortedMap SortedSet Spliterator Spliterators SplittableRandom Stack StringJoiner StringTokenizer
    TimeZone Timer TimerTask TreeMap TreeSet UUID Vector WeakHashMap
""")


def read_forbid(written: dict[str, list[str]], node: Node) -> dict[str, list[str]]:
    """By language. The rules for Python hold for PyPy too."""
    rules: dict[str, list[str]] = {}
    for written_language, names in written.items():
        language = _LANGUAGE_ALIASES.get(written_language.lower(), written_language.lower())
        if language not in _FORMS:
            raise unknown_name("language for 'forbid':", written_language, _FORMS, node.find(written_language).place)
        read = [_read_rule(language, name, node.find(written_language, index)) for index, name in enumerate(names)]
        if read:
            rules[language] = list(dict.fromkeys([*rules.get(language, []), *read]))
    return rules


def forbidden_in(rules: dict[str, list[str]], language: str) -> list[str]:
    return rules.get("python" if language == "pypy" else language, [])


def header_in(rule: str) -> str | None:
    """The header that a rule for C or C++ names, without its brackets."""
    return rule.strip("<>") if rule in _BARE_HEADERS or re.fullmatch(_HEADER, rule) else None


@functools.cache
def common_members(module: str) -> frozenset[str] | None:
    """None unless it is one of the Python modules that are safe to look into."""
    return frozenset(dir(importlib.import_module(module))) if module in _COMMON_MODULES else None


def _read_rule(language: str, written: str, node: Node) -> str:
    rule = written.removesuffix("()")
    if language == "python":
        rule = rule.removesuffix(".*")
    pattern, examples = _FORMS[language]
    if not re.fullmatch(pattern, rule):
        raise node.error(f"{written[:80]!r} is no name that {language} could forbid", f"Write it like {examples}.")
    if language == "python":
        _check_python_name(rule, node)
    elif language == "java":
        _check_java_name(rule, node)
    elif header := header_in(rule):
        if meant := _near_miss(header, c_headers.near_headers()):
            raise node.error(f"C++ has no <{header}> to forbid", f"Did you mean '<{meant}>'?")
        return f"<{header}>"
    elif rule.startswith("std::") and (meant := _near_miss(rule.removeprefix("std::"), c_headers.near_names())):
        raise node.error(f"C++ has no {rule} to forbid", f"Did you mean 'std::{meant}'?")
    return rule


def _check_python_name(rule: str, node: Node) -> None:
    """A rule with a typo would forbid nothing."""
    first, *rest = rule.split(".")
    if not first:
        return
    if first in _COMMON_MODULES:
        _check_members(importlib.import_module(first), [first], rest, node)
    elif hasattr(builtins, first):
        _check_members(getattr(builtins, first), [first], rest, node)
    elif first not in sys.stdlib_module_names and first not in _NEWER_NAMES:
        known = _short_python_names()
        # Finding a top-level module does not import it.
        is_real = first in known or first in sys.modules or importlib.util.find_spec(first)
        if not is_real and (meant := closest_name(first, known, _TYPO_LIKENESS)):
            hint = f"Did you mean '{'.'.join([meant, *rest])}'? If not, write its module too, as in numpy.{first}."
            raise node.error(f"Python has no '{first}' to forbid", hint)


def _check_members(owner: object, path: list[str], members: list[str], node: Node) -> None:
    for member in members:
        is_package = hasattr(owner, "__path__")  # whose submodules are not yet among its members
        if member in _NEWER_NAMES or (is_package and importlib.util.find_spec(".".join([*path, member]))):
            return
        if not hasattr(owner, member):
            meant = closest_name(member, [name for name in dir(owner) if not name.startswith("_")])
            hint = f"Did you mean '{'.'.join([*path, meant])}'?" if meant else ""
            raise node.error(f"{'.'.join(path)} has no '{member[:80]}' to forbid", hint)
        owner = getattr(owner, member)
        path = [*path, member]


def _short_python_names() -> list[str]:
    """All that a rule may start with, in the common parts of the standard library."""
    names = set(sys.stdlib_module_names)
    for module in _COMMON_MODULES:
        names.update(common_members(module) or ())
    for common_type in (list, str, dict, set, int, float, importlib.import_module("collections").deque):
        names.update(dir(common_type))
    return sorted(name for name in names if not name.startswith("_"))


def _check_java_name(rule: str, node: Node) -> None:
    """Only java.util is known here, and not all of it, so only a near miss is refused."""
    if rule.startswith("java.utils."):
        raise node.error("Java has no java.utils", f"Did you mean '{rule.replace('utils', 'util', 1)}'?")
    package, is_in_java_util, rest = rule.partition("java.util.")
    name = rest.partition(".")[0]
    if package or not is_in_java_util or name in _JAVA_UTIL_TWINS:
        return
    if meant := _near_miss(name, JAVA_UTIL_CLASSES, may_contain=True):
        raise node.error(f"java.util has no '{name}' to forbid", f"Did you mean '{rule.replace(name, meant, 1)}'?")


def _near_miss(name: str, known: Collection[str], may_contain: bool = False) -> str | None:
    """The known name that differs from it by about one letter. A longer name, as wstringstream is, may be real."""
    meant = closest_name(name, sorted(known), cutoff=0.88)
    if not meant or name in known or (meant in name and not may_contain):
        return None
    return meant
