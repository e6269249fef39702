"""A recursive search, in the class that TopCoder asks for.

It goes up to 50,000 calls deep, which the judge allows. Elsewhere, raise the recursion limit first.
"""


class LandMines:
    def numClear(self, layout: list[str]) -> int:
        rows, cols = len(layout), len(layout[0])
        west, east = [cols] * rows, [-1] * rows  # the outermost mines of each row
        north, south = [rows] * cols, [-1] * cols  # and of each column
        for row, line in enumerate(layout):
            for col, cell in enumerate(line):
                if cell == "M":
                    west[row], east[row] = min(west[row], col), col
                    north[col], south[col] = min(north[col], row), row

        cleared: set[tuple[int, int]] = set()

        def visit(row: int, col: int) -> None:
            if not (0 <= row < rows and 0 <= col < cols) or (row, col) in cleared:
                return
            cleared.add((row, col))
            if col > east[row]:
                visit(row, col + 1)
            if col < west[row]:
                visit(row, col - 1)
            if row > south[col]:
                visit(row + 1, col)
            if row < north[col]:
                visit(row - 1, col)

        visit(0, 0)
        return len(cleared)
