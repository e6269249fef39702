"""Answers worked out in the most literal way, sharing nothing with the bundled solutions."""


def simulate_landmines(layout):
    """Walk as the statement says, onto known cells only, and listen from everywhere that can be reached."""
    on_field = {(r, c) for r in range(len(layout)) for c in range(len(layout[0]))}
    directions = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    known, stood = {(0, 0)}, set()
    within_a_step = {(0, 0)}
    while options := (within_a_step & known) - stood:
        row, col = options.pop()
        assert layout[row][col] == "-", "stepped on a mine"
        stood.add((row, col))
        for down, right in directions:
            ray = []
            while (cell := (row + down * (len(ray) + 1), col + right * (len(ray) + 1))) in on_field:
                ray.append(cell)
            within_a_step.update(ray[:1])
            if all(layout[r][c] == "-" for r, c in ray):
                known.update(ray)
    return len(known)


def sweep_landmines(layout):
    """For large grids: clear each line's mine-free ends from what is known, until nothing changes."""
    rows = [[(r, c) for c in range(len(layout[0]))] for r in range(len(layout))]
    ends = []
    for line in [*rows, *zip(*rows, strict=True)]:
        text = "".join(layout[r][c] for r, c in line)
        ends += [line[text.rfind("M") + 1 :], line[: len(text.split("M")[0])][::-1]]
    known, before = {(0, 0)}, 0
    while len(known) > before:
        before = len(known)
        for end in ends:
            first = next((i for i, cell in enumerate(end) if cell in known), len(end))
            known.update(end[first:])
    return len(known)
