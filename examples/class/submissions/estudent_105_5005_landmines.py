def num_clear(layout):
    seen = set()

    def visit(r, c):
        if (r, c) in seen:
            return
        seen.add((r, c))
        column = [row[c] for row in layout]
        if "M" not in layout[r][c:]:
            visit(r, c + 1)
        if "M" not in column[r:]:
            visit(r + 1, c)

    visit(0, 0)
    return len(seen)
