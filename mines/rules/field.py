"""A layout of mines, and what a player has uncovered of it."""

from collections.abc import Iterable

from .board import MAX_NEIGHBOURS, Grid

MINE = "*"
_MINE_COUNT = MAX_NEIGHBOURS + 1  # added to a mined cell's count, to tell it from any number
_SYMBOL_OF_COUNT = bytes(ord(str(count) if count < _MINE_COUNT else MINE) for count in range(256))


class Field(Grid):
    """For each cell, `seen` has the symbol that the player sees, and `truth` has the one beneath it."""

    def __init__(self, height: int, width: int, mines: Iterable[int]) -> None:
        super().__init__(height, width)
        self.seen = list(self.flatten(["#" * width] * height))
        is_mine = bytearray(self.size)
        for cell in mines:
            is_mine[cell] = 1
        self.total = is_mine.count(1)
        self.safe_left = height * width - self.total
        packed_mines = int.from_bytes(is_mine, "little")
        counts = self.block_sums(packed_mines) + _MINE_COUNT * packed_mines
        self.truth = counts.to_bytes(self.size, "little").translate(_SYMBOL_OF_COUNT).decode()

    def reveal(self, cell: int, open_zeros: bool = True) -> list[int]:
        """Uncover a safe cell. Returns every cell that this uncovers."""
        seen = self.seen
        truth = self.truth
        seen[cell] = truth[cell]
        opened = [cell]
        if open_zeros:
            for current in opened:  # which grows as the area opens
                if truth[current] != "0":
                    continue
                for offset in self.neighbour_offsets:
                    neighbour = current + offset
                    if seen[neighbour] in "#F":
                        seen[neighbour] = truth[neighbour]
                        opened.append(neighbour)
        self.safe_left -= len(opened)
        return opened

    def rows(self) -> list[str]:
        return self.unflatten("".join(self.seen))
