from __future__ import annotations

import typing
from dataclasses import asdict, dataclass, field
from enum import Enum


class Parity(Enum):
    EVEN = 0
    ODD = 1


@dataclass(order=True, frozen=True)
class Item:
    value: int
    parity: Parity = field(compare=False)
    created: typing.ClassVar[int] = 0


input()
items = [Item(int(token), Parity(int(token) % 2)) for token in input().split()]
print(min(items), asdict(max(items)))
print(typing.get_type_hints(Item))
