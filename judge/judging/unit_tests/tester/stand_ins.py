"""What a test file imports while its tests are listed. The list must be the same for every solution."""

from typing import Any

from judge.execution.inside.relay.specials import ARITHMETIC, ORDERINGS
from judge.judging.unit_tests.tester.ending import Reporter


class StandIn(type):
    """Whatever is done to one gives another. Each is an exception class, so that `pytest.raises` takes it."""

    __reporter__: Reporter

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **options: Any) -> "StandIn":
        if "__reporter__" not in namespace:
            base = next(base for base in bases if isinstance(base, StandIn))
            base.__reporter__.cannot_cross(f"it makes a subclass of the solution's {base.__name__}")
        return super().__new__(cls, name, bases, namespace)

    def __getattr__(cls, name: str) -> "StandIn":
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return _stand_in(name, cls.__reporter__)

    def __setattr__(cls, name: str, value: Any) -> None:
        """Whether that can cross is found out when a test runs."""

    def __iter__(cls) -> Any:
        cls.__reporter__.cannot_cross(f"its list of tests may depend on the solution's {cls.__name__}")

    __len__ = __index__ = __iter__

    def __bool__(cls) -> bool:
        return True


def _same(stand_in: StandIn, /, *arguments: Any, **keywords: Any) -> StandIn:
    return stand_in


for _name in (*ARITHMETIC, *ORDERINGS, "__call__", "__getitem__", "__setitem__", "__neg__", "__abs__"):
    setattr(StandIn, _name, _same)


def _stand_in(name: str, reporter: Reporter) -> StandIn:
    return StandIn(name, (Exception,), {"__reporter__": reporter})


class StandInSolution:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter

    def load(self) -> None:
        """There is nothing to load."""

    def look_up(self, name: str) -> StandIn:
        return _stand_in(name, self.reporter)

    def names(self) -> list[str]:
        self.reporter.cannot_cross("its list of tests may depend on the names in the solution")
