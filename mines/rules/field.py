"""A layout of mines, and what a player has uncovered of it."""

from collections.abc import Iterable

from .board import Grid

MINE = "*"
_SYMBOL = bytes(ord("0") + n if n < 9 else ord(MINE) for n in range(256))


class Field(Grid):
    def __init__(self, height: int, width: int, mines: Iterable[int]) -> None:
        super().__init__(height, width)
        self.seen = list(self.flatten(["#" * width] * height))
        laid = bytearray(self.size)
        for cell in mines:
            laid[cell] = 1
        self.total = laid.count(1)
        self.safe_left = height * width - self.total
        each = int.from_bytes(laid, "little")
        counts = self.block_sums(each) + 9 * each
        self.truth = counts.to_bytes(self.size, "little").translate(_SYMBOL).decode()

    def reveal(self, cell: int, open_zeros: bool = True) -> list[int]:
        """Uncover a safe cell. Returns every cell that this uncovers."""
        seen, truth, opened = self.seen, self.truth, [cell]
        seen[cell] = truth[cell]
        for here in opened if open_zeros else ():
            if truth[here] == "0":
                for offset in self.around:
                    if seen[there := here + offset] in "#F":
                        seen[there] = truth[there]
                        opened.append(there)
        self.safe_left -= len(opened)
        return opened

    def rows(self) -> list[str]:
        return self.unflatten("".join(self.seen))
