"""Telling which student an id or a name means. A name that two share means neither."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


def id_key(text: str) -> str:
    """Excel drops leading zeros, and may add a decimal part."""
    text = text.strip().casefold()
    return str(int(whole[1])) if (whole := re.fullmatch(r"(\d{1,30})([.,]0+)?", text, re.ASCII)) else text


def name_keys(name: str) -> set[str]:
    """The same for "Doe, Jane", "Jane Doe" and Canvas's "doejane", with or without accents."""
    words = _words(name)
    return {"".join(words[turn:] + words[:turn]) for turn in range(len(words))}


def names_agree(one: str, other: str) -> bool:
    """Also where one has a middle name, a login or a group's name besides."""
    fewer, more = sorted((set(_words(name)) for name in (one, other)), key=len)
    return bool(name_keys(one) & name_keys(other)) or (len(fewer) > 1 and fewer <= more)


def _words(name: str) -> list[str]:
    plain = "".join(char for char in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", plain)


class Roster(Generic[T]):
    def __init__(self, people: Iterable[tuple[T, Iterable[str], str]]) -> None:
        """Each person comes with their ids and their name."""
        self.ids: dict[str, list[T]] = defaultdict(list)
        self.names: dict[str, list[T]] = defaultdict(list)
        for person, ids, name in people:
            for key in {id_key(each) for each in ids} - {""}:
                self.ids[key].append(person)
            for key in name_keys(name):
                self.names[key].append(person)

    def with_id(self, text: str) -> list[T]:
        return self.ids.get(id_key(text), [])

    def with_name(self, text: str) -> list[T]:
        return list(
            {id(person): person for key in sorted(name_keys(text)) for person in self.names.get(key, [])}.values()
        )

    def find(self, text: str) -> list[T]:
        return self.with_id(text) or self.with_name(text)
