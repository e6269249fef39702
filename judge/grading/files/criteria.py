"""What marks a file as the solution to a problem: its name, and what it defines."""

import re
from dataclasses import dataclass

from judge.grading.files.code import Code, without_remarks, words_of
from judge.model.definition import LanguageSetup
from judge.model.sourcetext import offers_to

_MAX_WORDS_IN_NAME = 6
_MAX_ASSIGNMENTS_FOLLOWED = 3


@dataclass(frozen=True)
class SolutionCriteria:
    """What marks a file as the solution to one problem."""

    entry_points: list[
        str
    ]  # the function's name and its aliases, and what unit tests import; none if solutions are programs
    languages: dict[str, LanguageSetup]
    names: list[str]  # any of which may be in its path
    starters: list[str]
    is_file_given: bool = False  # the first of the names is the assignment's own `file`, or the tests' module

    def is_named_in(self, path: str) -> bool:
        return any(_has_name(path, name) for name in self.names)

    def is_requested_file(self, path: str) -> bool:
        """Whether the path has the name that the assignment asks for."""
        return self.is_file_given and _has_name(path, self.names[0])

    def has_driver_for(self, code: Code) -> bool:
        setup = self.languages.get(code.language)
        return bool(setup and setup.driver)

    def is_starter_or_empty(self, code: Code) -> bool:
        """Remarks and spacing do not count."""
        tokens = without_remarks(code.full_text, code.language).split()
        return not tokens or any(tokens == without_remarks(starter, code.language).split() for starter in self.starters)

    def is_defined_in(self, code: Code) -> bool:
        """Whether the code has the function or class that the problem calls."""
        if code.language == "python" and self.entry_points:
            return self._is_defined_in_python(code.text)
        return self.has_driver_for(code) and self._fits_driver(code)

    def _is_defined_in_python(self, text: str) -> bool:
        any_name = "|".join(name.split(".")[0] for name in self.entry_points)
        if re.search(rf"(?m)^(?:def|class)[ \t]+(?:{any_name})\b", text):
            return True
        # `num_clear = solve` defines it, but `num_clear = 0` is a program's counter.
        values = re.findall(rf"(?m)^(?:{any_name})[ \t]*=[ \t]*(\w+)", text)[:_MAX_ASSIGNMENTS_FOLLOWED]
        return any(value == "lambda" or re.search(rf"(?m)^(def|class) {value}\b", text) for value in values)

    def _fits_driver(self, code: Code) -> bool:
        setup = self.languages[code.language]
        if code.path.name.casefold() == setup.includes.casefold():
            return True
        driver = next(iter(setup.driver.values()))
        class_count, function_count = offers_to(driver, code.text)
        if class_count or (function_count and not self.entry_points):
            return True
        class_names = [alias.split(".")[0] for alias in self.entry_points if "." in alias]
        return any(re.search(rf"\b(?:class|struct)\s+{name}\b|\b{name}::", code.text) for name in class_names)


def _has_name(path: str, name: str) -> bool:
    """Whether some words in a row spell the name, as in "my_land_mines.py" for "LandMines"."""
    spelling = "".join(words_of(name))
    words = words_of(path)
    return any(
        "".join(words[start : start + length]) == spelling
        for start in range(len(words))
        for length in range(1, _MAX_WORDS_IN_NAME + 1)
    )
