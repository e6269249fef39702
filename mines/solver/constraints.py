"""From a board to its constraints, settling on the way what single numbers settle.

A board is one long integer with a byte for each cell, so that a few shifts and sums apply a rule to
every cell at once.
"""

import re
from typing import NamedTuple

from ..rules.board import MAX_NEIGHBOURS, Board

Constraint = tuple[int, int, tuple[int, ...]]
"""A number's cell, the mines that it still needs, and the unsettled cells around it.

It is a bare tuple, as are the others in the solver's inner loops, since named ones are slow to make.
"""

# A long chain takes a round for each link. What is left of one is settled later, cell by cell.
_MAX_ROUNDS = 24
_NONZERO_BYTE = re.compile(rb"[^\0]")
_TOP_BIT = 0x80
_LOW_BITS = 0x7F


def _translation_table(values: dict[str, int]) -> bytes:
    return bytes(values.get(chr(byte), 0) for byte in range(256))


_HIDDEN = _translation_table({"#": 1})
_FLAGS = _translation_table({"F": 1})
_NUMBERS = _translation_table({str(value): _TOP_BIT + value for value in range(MAX_NEIGHBOURS + 1)})


class Contradiction(Exception):
    """No layout satisfies the number at this cell along with the others."""

    def __init__(self, number: int) -> None:
        self.number = number


class Frontier(NamedTuple):
    constraints: list[Constraint]
    mines: bytes  # 1 for each cell that is flagged or settled as a mine
    unsettled: bytes


def extract_constraints(board: Board, rounds: int = _MAX_ROUNDS) -> Frontier:
    text = board.text.encode()
    size = board.size
    unsettled = int.from_bytes(text.translate(_HIDDEN), "little")
    mines = int.from_bytes(text.translate(_FLAGS), "little")
    values = int.from_bytes(text.translate(_NUMBERS), "little")

    ones = int.from_bytes(b"\1" * size, "little")
    low_bits = ones * _LOW_BITS  # adding these sets a byte's top bit unless it was 0
    number_tops = values & (ones << 7)
    number_lows = number_tops - (number_tops >> 7)
    while True:
        # The top bit of a number's byte survives a subtraction unless the result is negative.
        need = values - (board.block_sums(mines) & number_lows)
        room = board.block_sums(unsettled) & number_lows
        spare = (room | number_tops) - (need & number_lows)
        if broken := number_tops & ~(need & spare):
            raise Contradiction(_first_cell(broken))
        active = (room + low_bits) & number_tops
        satisfied = active & ~((need & number_lows) + low_bits)
        crowded = active & ~((spare & number_lows) + low_bits)
        if not (rounds and (satisfied or crowded)):
            break
        rounds -= 1
        if crowded:
            new_mines = ((board.block_sums(crowded >> 7) + low_bits) >> 7) & unsettled
            mines |= new_mines
            unsettled ^= new_mines
        if satisfied:
            new_safe = ((board.block_sums(satisfied >> 7) + low_bits) >> 7) & unsettled
            unsettled ^= new_safe

    is_unsettled = unsettled.to_bytes(size, "little")
    numbers = nonzero_cells(active.to_bytes(size, "little"))
    constraints = _constraints_of(board, numbers, need.to_bytes(size, "little"), is_unsettled)
    return Frontier(constraints, mines.to_bytes(size, "little"), is_unsettled)


def _constraints_of(board: Board, numbers: list[int], needs: bytes, is_unsettled: bytes) -> list[Constraint]:
    offsets = board.neighbour_offsets
    constraints = []
    for number in numbers:
        cells = [number + offset for offset in offsets if is_unsettled[number + offset]]
        constraints.append((number, needs[number] & _LOW_BITS, tuple(cells)))
    return constraints


def _first_cell(cells: int) -> int:
    lowest_bit = cells & -cells
    return (lowest_bit.bit_length() - 1) // 8


def nonzero_cells(cells: bytes) -> list[int]:
    return [match.start() for match in _NONZERO_BYTE.finditer(cells)]
