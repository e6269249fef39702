"""Where there is a driver, a solution has two forms: as it stands, and under the driver. Either may pass."""

from collections.abc import Callable

from msgspec import structs

from judge.execution.drivers import python
from judge.execution.drivers.registry import driver_for
from judge.judging.trials.attempt import Attempt
from judge.model.definition import Definition, LanguageSetup
from judge.model.signature import Interface
from judge.model.sourcetext import NO_MAIN, offers_to, reads_input


def forms_of(source: str, language: str, problem: Definition, interface: Interface | None) -> "Forms | None":
    """None if the solution can only run as it stands."""
    signature = interface.signature if interface and not interface.move else None
    # With no input to read, a whole program cannot be told from a test.
    seems_whole = reads_input(source) or bool(signature and not signature.input_types)
    generated = driver_for(language, interface)
    if own_driver := next(iter(problem.languages.get(language, LanguageSetup()).driver.values()), None):
        has_the_class = any(offers_to(own_driver, source)) or bool(generated and generated.is_mentioned_in(source))
        return Forms(reads_input(source), has_the_class, has_own_driver=True)
    if generated and generated.applies_to(source):
        return Forms(seems_whole, has_the_class=True, has_own_driver=False)
    if signature and language == "python" and python.has_other_spelling(signature, source):
        return Forms(seems_whole, has_the_class=True, has_own_driver=False)
    return None


class Forms:
    """Of one solution."""

    def __init__(self, seems_whole: bool, has_the_class: bool, has_own_driver: bool) -> None:
        self.seems_whole = seems_whole
        self.has_the_class = has_the_class  # or the function, that the driver calls
        self.has_own_driver = has_own_driver  # the problem's, and not one made from its signature
        self.driver_served_last = False

    def try_both(self, run: Callable[[bool], Attempt], is_checked: bool) -> Attempt:
        """`run` takes whether to use the driver. Where answers are checked, the order only saves time."""
        driver_first = not self.seems_whole or (self.driver_served_last and is_checked)
        attempts = {}
        for driven in (driver_first, not driver_first):
            attempt = run(driven)
            has_answered = is_checked or attempt.call_writer or bool(attempt.outcome and attempt.outcome.stdout.strip())
            has_passed = not attempt.fault and attempt.score == 1 and has_answered
            if has_passed and (driven or self._is_whole(attempt)):
                self.driver_served_last = driven
                return attempt
            attempts[driven] = attempt
        return self._better(alone=attempts[False], under_driver=attempts[True])

    def _is_whole(self, alone: Attempt) -> bool:
        """A main that reads nothing is only a test, and what it prints earns nothing."""
        return self.seems_whole or bool(alone.outcome and alone.outcome.has_read_input)

    def _better(self, alone: Attempt, under_driver: Attempt) -> Attempt:
        """Neither has passed in full. This is the one whose verdict and feedback are about the student's work."""
        if alone.fault and alone.fault.message == NO_MAIN:
            return under_driver
        if not self._is_whole(alone):
            return self._better_with_test_main(alone, under_driver)
        if not (alone.fault and under_driver.fault):
            return max(alone, under_driver, key=lambda attempt: 0 if attempt.fault else attempt.score)
        if under_driver.call_writer and not under_driver.fails_with("CE"):
            if alone.fails_with("CE"):  # it may count on the nodes or the headers that the driver supplies
                return under_driver
            note = f"It ran as a whole program. Called by the judge, it fails too: {under_driver.fault.message}."
            return structs.replace(alone, note=note)
        crashes_only_under_driver = under_driver.fails_with("RTE") and not alone.fails_with("RTE")
        if under_driver.fails_with("CE") or crashes_only_under_driver or not self.has_the_class:
            return alone
        note = "This is its class under the problem's driver. As a whole program it fails too."
        return structs.replace(under_driver, note=note)

    def _better_with_test_main(self, alone: Attempt, under_driver: Attempt) -> Attempt:
        """Its own main counts only where the driver has nothing to work with."""
        misfit = under_driver.fault
        if not misfit or (misfit.verdict != "CE" and self.has_the_class):
            return under_driver
        is_silent_script = alone.outcome and not alone.outcome.printed and not alone.is_compiled
        if is_silent_script:
            return under_driver
        if alone.fault and not self.has_own_driver:
            return under_driver
        if not alone.fault or alone.fails_with("CE"):
            return alone
        fault = structs.replace(alone.fault, cause=alone.fault.cause or "misfit")
        note = f"Its own main ran, since the problem's driver does not fit it: {misfit.message}"
        return structs.replace(alone, fault=fault, note=note)
