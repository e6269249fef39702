"""Generators and the validator. A problem whose cases are all listed does not need this file."""

from judge import InputError, Random, hookimpl


def uniform(random: Random, length: int) -> dict[str, list[int]]:
    return {"numbers": [random.randint(0, 10**9) for _ in range(length)]}


@hookimpl
def judge_generators():
    return {"uniform": uniform}


@hookimpl
def judge_validate(arguments):
    if not 2 <= len(arguments["numbers"]) <= 50_000:
        raise InputError("there must be 2 to 50,000 numbers", path=("numbers",))
