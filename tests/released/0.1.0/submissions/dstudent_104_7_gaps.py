def largest_gap(values):
    return values[len(values)]
