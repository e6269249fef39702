from judge import hookimpl


def mixed(random, length):
    capacity = random.randint(1, 1 + length // 8)
    keys = [random.randint(1, 2 * capacity) for _ in range(length)]
    calls = [("get", key) if random.random() < 0.5 else ("put", key, random.randint(0, 999)) for key in keys]
    return {"capacity": capacity, "calls": calls}


@hookimpl
def judge_generators():
    return {"mixed": mixed}


@hookimpl
def judge_validate(arguments):
    assert arguments["capacity"] >= 1, "the capacity must be at least 1"
