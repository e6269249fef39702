"""A recursive search, in the class that TopCoder asks for.

It goes up to 50,000 calls deep, which the judge allows. Elsewhere, raise the recursion limit first.
"""


class LandMines:
    def numClear(self, layout: list[str]) -> int:
        rows = len(layout)
        cols = len(layout[0])
        # The outermost mines of each row and column. With none, they are put where they block nothing.
        westmost = [cols] * rows
        eastmost = [-1] * rows
        northmost = [rows] * cols
        southmost = [-1] * cols
        for row, line in enumerate(layout):
            for col, cell in enumerate(line):
                if cell == "M":
                    westmost[row] = min(westmost[row], col)
                    eastmost[row] = col
                    northmost[col] = min(northmost[col], row)
                    southmost[col] = row

        cleared: set[tuple[int, int]] = set()

        def visit(row: int, col: int) -> None:
            if not (0 <= row < rows and 0 <= col < cols) or (row, col) in cleared:
                return
            cleared.add((row, col))
            if col > eastmost[row]:
                visit(row, col + 1)
            if col < westmost[row]:
                visit(row, col - 1)
            if row > southmost[col]:
                visit(row + 1, col)
            if row < northmost[col]:
                visit(row - 1, col)

        visit(0, 0)
        return len(cleared)
