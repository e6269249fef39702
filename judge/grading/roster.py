"""Telling which student an id or a name means. A name that two share means neither."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

Record = TypeVar("Record")

_WHOLE_NUMBER = re.compile(r"(?P<digits>\d{1,30})([.,]0+)?", re.ASCII)
_WORD = re.compile(r"[^\W_]+")


def id_key(text: str) -> str:
    """The key is the same after Excel has dropped leading zeros, or added a decimal part."""
    text = text.strip().casefold()
    number = _WHOLE_NUMBER.fullmatch(text)
    return str(int(number["digits"])) if number else text


def name_keys(name: str) -> set[str]:
    """A key is shared by "Doe, Jane", "Jane Doe" and "doejane", with or without accents."""
    words = _words(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def names_agree(one: str, other: str) -> bool:
    """They also agree where one has a middle name, a login or a group's name besides."""
    if name_keys(one) & name_keys(other):
        return True
    fewer_words, more_words = sorted([set(_words(one)), set(_words(other))], key=len)
    return len(fewer_words) > 1 and fewer_words <= more_words


def _words(name: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    without_accents = "".join(char for char in decomposed if not unicodedata.combining(char))
    return _WORD.findall(without_accents)


@dataclass(frozen=True)
class Person(Generic[Record]):
    record: Record  # what a search returns, such as a student or a gradebook's row
    ids: list[str]
    name: str


class Roster(Generic[Record]):
    def __init__(self, people: Iterable[Person[Record]]) -> None:
        self._by_id: dict[str, list[Record]] = defaultdict(list)
        self._by_name: dict[str, list[Record]] = defaultdict(list)
        for person in people:
            for key in set(map(id_key, person.ids)) - {""}:
                self._by_id[key].append(person.record)
            for key in name_keys(person.name):
                self._by_name[key].append(person.record)

    def with_id(self, text: str) -> list[Record]:
        return self._by_id.get(id_key(text), [])

    def with_name(self, text: str) -> list[Record]:
        records = [record for key in sorted(name_keys(text)) for record in self._by_name.get(key, [])]
        # A record is found under each key of its name, and need not be hashable.
        distinct_records = {id(record): record for record in records}
        return list(distinct_records.values())

    def find(self, text: str) -> list[Record]:
        return self.with_id(text) or self.with_name(text)
