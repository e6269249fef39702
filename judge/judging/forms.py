"""Where a problem has a driver, a solution has two forms: as it stands, and under the driver. Either may pass."""

from collections.abc import Callable
from dataclasses import dataclass, field

from judge.judging.attempt import Attempt
from judge.model.sourcetext import NO_MAIN, offers_to, reads_input


@dataclass
class Forms:
    """Of one solution."""

    seems_whole: bool  # its source seems to read input
    has_the_class: bool  # or the function, that the driver calls
    driver_served_last: bool = field(default=False, init=False)

    @classmethod
    def of(cls, source: str, driver: str) -> "Forms":
        return cls(reads_input(source), any(offers_to(driver, source)))

    def try_both(self, run: Callable[[bool], Attempt], is_checked: bool) -> Attempt:
        """`run` takes whether to use the driver. Where answers are checked, the order only saves time."""
        driver_first = not self.seems_whole or (self.driver_served_last and is_checked)
        tries = {}
        for driven in (driver_first, not driver_first):
            tried = tries[driven] = run(driven)
            has_answered = is_checked or bool(tried.outcome and tried.outcome.stdout.strip())
            if not tried.fault and tried.score == 1 and has_answered and (driven or self._is_whole(tried)):
                self.driver_served_last = driven
                return tried
        return self._better(alone=tries[False], under_driver=tries[True])

    def _is_whole(self, alone: Attempt) -> bool:
        """A main that reads nothing is only a test, and what it prints earns nothing."""
        return self.seems_whole or bool(alone.outcome and alone.outcome.has_read_input)

    def _better(self, alone: Attempt, under_driver: Attempt) -> Attempt:
        """Neither has passed in full. This is the one whose verdict and feedback are about the student's work."""
        if alone.fault and alone.fault.message == NO_MAIN:
            return under_driver
        if not self._is_whole(alone):
            return self._of_a_test(alone, under_driver)
        if not (alone.fault and under_driver.fault):
            return max(alone, under_driver, key=lambda tried: 0 if tried.fault else tried.score)
        driver_broke_it = under_driver.verdict == "CE" or (under_driver.verdict == "RTE" and alone.verdict != "RTE")
        if driver_broke_it or not self.has_the_class:
            return alone
        under_driver.note = "This is its class under the problem's driver. As a whole program it fails too."
        return under_driver

    def _of_a_test(self, alone: Attempt, under_driver: Attempt) -> Attempt:
        """Its own main counts only where the driver has nothing to work with."""
        misfit = under_driver.fault
        if not misfit or (misfit.verdict != "CE" and self.has_the_class):
            return under_driver
        is_silent_script = alone.outcome and not alone.outcome.printed and not alone.is_compiled
        if is_silent_script:
            return under_driver
        if alone.fault and alone.verdict != "CE":
            alone.note = f"Its own main ran, since the problem's driver does not fit it: {misfit.message}"
            alone.fault.cause = alone.fault.cause or "misfit"
        return alone
