"""A game problem's options, and the cases that its games are."""

from collections.abc import Mapping

from judge.model.cases import Case
from judge.model.errors import unknown_name
from judge.model.store import cache_key, seed_from
from judge.specs.schema import OptionSpec


def choose_options(declared: Mapping[str, OptionSpec], given: Mapping[str, str], place: str = "") -> dict[str, str]:
    """Every option's value: the one given, or its default."""
    for name in given:
        if name not in declared:
            raise unknown_name("option", name, declared, place)
    chosen = {}
    for name, option in declared.items():
        value = given.get(name, option.default)
        choices = {choice.casefold(): choice for choice in option.choices}
        if choices and value.casefold() not in choices:
            raise unknown_name(f"value for {name}:", value, option.choices, place)
        chosen[name] = choices.get(value.casefold(), value)
    return chosen


def seeded_games(
    run_seed: int, problem: str, group: str, options: dict[str, str], numbers: range, place: str = ""
) -> list[Case]:
    """Games are numbered from 1. Each one's seed is the same for every bot."""
    folded_options = {name: value.casefold() for name, value in options.items()}
    recipe = cache_key(run_seed, problem, group, folded_options)
    return [
        Case(f"{group}/{number}", group, options, seed=seed_from(recipe, number), place=place) for number in numbers
    ]
