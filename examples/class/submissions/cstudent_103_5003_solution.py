def num_clear(layout):
    return sum(row.count("-") for row in layout)
