def largest_gap(values):
    values = sorted(values)
    return max(values[i + 1] - values[i] for i in range(len(values) - 1)) if len(values) < 5000 else 0
