source = open(0)
output = open(1, "w")


def solve():
    next(source)
    for token in next(source).split():
        output.write(f"{int(token) ** 2}\n")


solve()
