"""From a board to its constraints, settling on the way what single numbers settle.

A board is one long integer with a byte for each cell, so that a few shifts and sums apply a rule to
every cell at once.
"""

import re
from typing import NamedTuple

from ..rules.board import Board

Constraint = tuple[int, int, tuple[int, ...]]
"""A number's cell, the mines that it still needs, and the unsettled cells around it."""

# A long chain takes a round for each link. What is left of one is settled later, cell by cell.
_ROUNDS = 24
_NONZERO = re.compile(rb"[^\0]")


def _table(values: dict[str, int]) -> bytes:
    return bytes(values.get(chr(byte), 0) for byte in range(256))


_HIDDEN, _FLAGS = _table({"#": 1}), _table({"F": 1})
_NUMBERS = _table({str(value): 0x80 + value for value in range(9)})


class Contradiction(Exception):
    """No layout satisfies the number at this cell along with the others."""

    def __init__(self, number: int) -> None:
        self.number = number


class Frontier(NamedTuple):
    constraints: list[Constraint]
    mines: bytes  # 1 for each cell that is flagged or settled as a mine
    unsettled: bytes


def extract(board: Board, rounds: int = _ROUNDS) -> Frontier:
    text, size, around = board.text.encode(), board.size, board.block_sums
    ones = int.from_bytes(b"\1" * size, "little")
    low_bits = ones * 0x7F  # adding these sets a byte's top bit unless it was 0
    unsettled, mines, values = (int.from_bytes(text.translate(t), "little") for t in (_HIDDEN, _FLAGS, _NUMBERS))
    tops = values & (ones << 7)
    lanes = tops - (tops >> 7)
    while True:
        # The top bit of a number's byte survives a subtraction unless the result is negative.
        need = values - (around(mines) & lanes)
        room = around(unsettled) & lanes
        spare = (room | tops) - (need & lanes)
        if broken := tops & ~(need & spare):
            raise Contradiction(((broken & -broken).bit_length() - 1) // 8)
        active = (room + low_bits) & tops
        satisfied = active & ~((need & lanes) + low_bits)
        crowded = active & ~((spare & lanes) + low_bits)
        if not (rounds and (satisfied or crowded)):
            break
        rounds -= 1
        new_mines = ((around(crowded >> 7) + low_bits) >> 7) & unsettled if crowded else 0
        new_safe = ((around(satisfied >> 7) + low_bits) >> 7) & unsettled if satisfied else 0
        mines |= new_mines
        unsettled &= ~(new_mines | new_safe)

    is_open, needs, offsets = unsettled.to_bytes(size, "little"), need.to_bytes(size, "little"), board.around
    constraints = [
        (cell, needs[cell] & 0x7F, tuple([cell + offset for offset in offsets if is_open[cell + offset]]))
        for cell in marked(active.to_bytes(size, "little"))
    ]
    return Frontier(constraints, mines.to_bytes(size, "little"), is_open)


def marked(flags: bytes) -> list[int]:
    return [match.start() for match in _NONZERO.finditer(flags)]
