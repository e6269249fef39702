"""What marks a file as the solution to a problem: its name, and what it defines."""

import re
from dataclasses import dataclass

from judge.execution.drivers import python, registry
from judge.grading.files.code import Code, without_remarks, words_of
from judge.model.definition import LanguageSetup
from judge.model.signature import Signature, spellings
from judge.model.sourcetext import functions_in, offers_to, reads_input, types_in

_MAX_WORDS_IN_NAME = 6
_MAX_ASSIGNMENTS_FOLLOWED = 3


@dataclass(frozen=True)
class SolutionCriteria:
    """What marks a file as the solution to one problem."""

    # The function's name and its aliases, and what unit tests import. There are none if solutions are programs.
    entry_points: list[str]
    languages: dict[str, LanguageSetup]
    names: list[str]  # any of which may be in its path
    starters: list[str]
    is_file_given: bool = False  # the first of the names is the assignment's own `file`, or the tests' module
    signature: Signature | None = None  # from which drivers are generated

    def is_named_in(self, path: str) -> bool:
        return any(_has_name(path, name) for name in self.names)

    def is_requested_file(self, path: str) -> bool:
        """Whether the path has the name that the assignment asks for."""
        return self.is_file_given and _has_name(path, self.names[0])

    def has_driver_for(self, code: Code) -> bool:
        return self._has_own_driver(code) or self._has_generated_driver(code)

    def _has_own_driver(self, code: Code) -> bool:
        setup = self.languages.get(code.language)
        return bool(setup and setup.driver)

    def _has_generated_driver(self, code: Code) -> bool:
        return self.signature is not None and code.language in registry.LANGUAGES

    def is_starter_or_empty(self, code: Code) -> bool:
        """Remarks and spacing do not count."""
        tokens = without_remarks(code.full_text, code.language).split()
        return not tokens or any(tokens == without_remarks(starter, code.language).split() for starter in self.starters)

    def is_defined_in(self, code: Code) -> bool:
        """Whether the code has the function or class that the problem calls."""
        if code.language == "python" and self.entry_points:
            return self._is_defined_in_python(code.text) or self._has_other_spelling(code)
        return (self._has_own_driver(code) and self._fits_driver(code)) or self._fits_generated_driver(code)

    def _has_other_spelling(self, code: Code) -> bool:
        """A program for another problem may have a helper of this name."""
        is_defined = self.signature is not None and python.has_other_spelling(self.signature, code.text)
        return is_defined and not reads_input(without_remarks(code.text, code.language))

    def _fits_generated_driver(self, code: Code) -> bool:
        if not (self.signature and self._has_generated_driver(code)) or reads_input(code.text):
            return False
        if self.signature.methods:
            return not types_in(code.text).isdisjoint([self.signature.name, *self.signature.aliases])
        names = [*spellings(self.signature.name), *(alias.rpartition(".")[2] for alias in self.signature.aliases)]
        return not functions_in(code.text).isdisjoint(names)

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
