"""Holds a submission in the middle of its judging, so that a test need not catch a passing moment."""

import contextlib

from tests.site.courses import CHECKED, HIDDEN_INPUT, HOOK
from tests.site.visitors import until

WAITING_CHECKER = """\
import time
from pathlib import Path

def check(arguments, expected, actual):
    while arguments["n"] == {hidden_input} and Path({shut!r}).exists():
        Path({reached!r}).touch()
        time.sleep(0.02)
    return None if expected == actual else "wrong"
"""


class Gate:
    """While it is shut, the hidden case of the problem `./gated` gets no verdict."""

    def __init__(self, folder):
        self.shut_file = folder / "shut"
        self.reached_file = folder / "reached"

    def problem_files(self):
        checker = WAITING_CHECKER.format(
            hidden_input=HIDDEN_INPUT, shut=str(self.shut_file), reached=str(self.reached_file)
        )
        return {"gated/problem.yaml": CHECKED, "gated/problem.py": checker + HOOK}

    @contextlib.contextmanager
    def shut(self):
        self.reached_file.unlink(missing_ok=True)
        self.shut_file.touch()
        try:
            yield
        finally:
            self.shut_file.unlink()

    def wait_until_reached(self):
        until(self.reached_file.exists)
