"""Groups of pytest or unittest tests, run against real confined solutions."""

from pathlib import Path

import pytest

import judge as judge_api
from tests.conftest import ROOT, judge, results, write

SPEC = """\
judge: 1
name: lib
limits: {time: 2s, memory: 128MB, output: 1MB}
imports: [numpy]
groups:
  units: {points: 10, public: true, tests: test_lib.py}
"""
WITHOUT_NUMPY = SPEC.replace("imports: [numpy]\n", "")


def cases_of(tests, solution, spec=WITHOUT_NUMPY, files=None, **options):
    """Each case's result, by the name of its test."""
    write({"p/problem.yaml": spec, "p/test_lib.py": tests, "mine.py": solution, **(files or {})})
    [result] = results("./p", "mine.py", **options)
    return {case["name"].partition("/")[2]: case for case in result["cases"]}


def assert_all_pass(cases, count):
    assert {name: case["message"] for name, case in cases.items() if case["verdict"] != "AC"} == {}
    assert len(cases) == count


def assert_verdicts_are_as_named(cases, count):
    """A test called test_wa_x must get WA."""
    surprises = {
        name: (case["verdict"], case["message"])
        for name, case in cases.items()
        if case["verdict"] != name.rpartition("::")[2].split("_")[1].upper()
    }
    assert surprises == {}
    assert len(cases) == count


def write_starter(folder="p"):
    templates = ROOT / "judge/workflows/starter_problems/tests"
    for template in templates.rglob("*.in"):
        text = template.read_text().replace("$NAME", '"homework"')
        write({template.relative_to(templates).with_suffix(""): text}, folder)


def test_plain_data_crosses_by_value_and_changes_are_copied_back():
    tests = """
        import collections as c, datetime, decimal, fractions, math
        import numpy as np
        import pytest
        import lib

        Pair = c.namedtuple("Pair", "a b")

        def test_round_trips():
            for value in [
                None, True, 7 ** 9000, -2 ** 63, 1.5, math.inf, 2j, "\\udc80é", b"\\0\\xff", bytearray(b"a"), (1, [2]),
                {1: {2}, (3, 4): frozenset("a")}, c.Counter("aab"), c.deque([1], 3), c.OrderedDict(a=1), range(3),
                Pair(1, 2), fractions.Fraction(1, 3), decimal.Decimal("1.10"), datetime.datetime(2020, 1, 2, 3),
                np.float32(1.5), np.int64(3), np.bool_(True), [2 ** 70, 1],
            ]:
                copy = lib.copied(value)
                assert type(copy) is type(value) and copy == value

        def test_arrays():
            array = np.arange(6.0).reshape(2, 3).T
            np.testing.assert_allclose(lib.copied(array), array)
            lib.double(array)
            assert array[2, 1] == 10

        def test_containers_of_the_solutions():
            groups = lib.grouped()
            assert groups == {"a": [1]} and groups["new"] == []
            assert lib.keys() == {"a"}

        def test_changes():
            rows = [[3, 1], [2]]
            first = rows[0]
            assert lib.sort_rows(rows) is rows
            assert rows == [[1, 3], [2]] and rows[0] is first
            assert lib.copied(rows) is not rows

        def test_changes_before_an_exception():
            items = [1]
            with pytest.raises(IndexError, match="empty"):
                lib.drain(items)
            assert items == []

        def test_cycles_and_sharing():
            ring = []
            ring.append((ring,))
            copy = lib.copied(ring[0])
            assert copy[0][0][0] is copy[0]
            tower = []
            for _ in range(100):
                tower = [tower, tower]
            copy = lib.copied(tower)
            assert copy[0] is copy[1]

        def test_a_named_tuple_keeps_its_class():
            point = lib.Point(3, 4)
            assert point == (3, 4) and point.y == 4 and point.norm() == 5
            assert isinstance(point, lib.Point) and lib.is_point(point)
    """
    solution = """
        from collections import defaultdict
        from copy import deepcopy as copied
        from typing import NamedTuple

        class Point(NamedTuple):
            x: int
            y: int
            def norm(self): return (self.x ** 2 + self.y ** 2) ** 0.5

        def is_point(value): return isinstance(value, Point)
        def double(array): array *= 2
        def grouped(): return defaultdict(list, a=[1])
        def keys(): return {"a": 1}.keys()
        def drain(items):
            while True: items.pop()
        def sort_rows(rows):
            for row in rows: row.sort()
            return rows
    """
    assert_all_pass(cases_of(tests, solution, SPEC), 7)


OBJECTS = """
    import contextlib, dataclasses, enum, functools, queue, sys, warnings

    LIMIT = 3

    class Color(enum.Enum):
        RED = 1
        BLUE = 2

    class Failure(Exception):
        pass

    class EmptyError(Failure, KeyError):
        def __init__(self, name, size):
            super().__init__(name)
            self.size = size

    @dataclasses.dataclass(frozen=True, order=True)
    class Vector:
        x: int
        y: int
        def __add__(self, other): return Vector(self.x + other.x, self.y + other.y)
        def __rmul__(self, factor): return Vector(self.x * factor, self.y * factor)
        def __abs__(self): return (self.x ** 2 + self.y ** 2) ** 0.5

    class Bag:
        "Holds things."
        def __init__(self, *items): self.items = list(items)
        def __len__(self): return len(self.items)
        def __iter__(self): yield from self.items
        def __contains__(self, item): return item in self.items
        def __getitem__(self, index): return self.items[index]
        def __setitem__(self, index, item): self.items[index] = item
        def __str__(self): return "a bag"
        def __enter__(self): return self
        def __exit__(self, kind, error, traceback): return isinstance(error, ValueError)
        def take(self): raise EmptyError("bag", 0)
        @classmethod
        def of(cls, items): return cls(*items)

    class Sack(Bag):
        pass

    class TestTube:
        def test_it(self): pass

    def best(items, key): return max(items, key=key)
    def total(node): return node.value + total(node.next) if node else 0
    def reset(node): node.value = 0
    def attempt(action):
        try: return action()
        except KeyError: return "missing"
    def twice(function): return functools.wraps(function)(lambda x: function(function(x)))
    def greet(): print("Hello,", input("Name? "))
    def echo(): print(sys.stdin.read().upper(), end="")
    def words(path): return open(path).read().split()
    def save(path):
        with open(path, "w") as file: file.write("saved")
    def old(): warnings.warn("too old", DeprecationWarning)
    def leave(): sys.exit(2)
    def nothing(): return queue.Queue().get_nowait()
    def hoard(): return Bag(bytes([1]) * 20_000_000)
    def len_of(bag): return len(bag)
"""


def test_objects_cross_by_handle():
    tests = """
        import copy, dataclasses, queue
        import pytest
        import lib
        from lib import *

        SHARED = Bag(1)

        def test_containers():
            bag = Bag.of([1, 2])
            bag[0] = 5
            assert (len(bag), list(bag), bag[:1], str(bag)) == (2, [5, 2], [5], "a bag")
            assert 2 in bag and 3 not in bag
            assert next(iter(bag)) == 5 and not Bag() and bag != [5, 2] and bag.__doc__ == "Holds things."
            bag.items = [7]
            assert vars(bag) == {"items": [7]} and not callable(bag) and not hasattr(bag, "other")

        def test_identity_and_classes():
            inner = Sack()
            bag = Bag(inner)
            assert bag[0] is inner and type(inner) is Sack and isinstance(inner, Bag) and not isinstance(bag, Sack)
            assert copy.deepcopy(bag)[0] is not inner
            assert Color(1) is Color.RED is Color["RED"] and [color.name for color in Color] == ["RED", "BLUE"]

        def test_operators():
            assert Vector(1, 2) + 2 * Vector(1, 1) == Vector(3, 4) != Vector(4, 3)
            assert abs(Vector(3, 4)) == pytest.approx(5) and Vector(1, 1) < Vector(2, 0)
            assert len({Vector(1, 2), Vector(1, 2)}) == 1 and repr(Vector(1, 2)) == "Vector(x=1, y=2)"
            with pytest.raises(dataclasses.FrozenInstanceError):
                Vector(1, 2).x = 5

        def test_with():
            with Bag() as bag:
                raise ValueError
            assert len(bag) == 0

        EXPECTED = [pytest.raises(lib.EmptyError), pytest.raises(Failure), pytest.raises(KeyError, match="bag")]

        @pytest.mark.parametrize("expected", EXPECTED)
        def test_own_exceptions(expected):
            with expected as caught:
                Bag().take()
            assert caught.value.size == 0 and caught.type.__name__ == "EmptyError"

        def test_other_exceptions():
            with pytest.raises(SystemExit) as caught:
                leave()
            assert caught.value.code == 2
            with pytest.raises(queue.Empty):
                nothing()
            with pytest.warns(DeprecationWarning, match="too old"):
                old()

        @pytest.mark.parametrize("kind", [Bag, Sack])
        def test_each_test_has_a_fresh_solution(kind):
            assert SHARED[0] == 1 and LIMIT == 3 and len(kind()) == 0
            SHARED[0] = 2

        def test_objects_that_the_test_drops_are_freed():
            for _ in range(10):
                assert len_of(hoard()) == 1
    """
    assert_all_pass(cases_of(tests, OBJECTS), 11)


def test_the_tests_own_functions_files_and_console_reach_the_solution():
    tests = """
        import io
        from pathlib import Path
        from unittest import mock
        import pytest
        import lib
        from lib import TestTube
        from helpers import Node

        @lib.twice
        def increment(x):
            return x + 1

        def test_callbacks():
            assert lib.best(["aa", "B"], key=len) == "aa" and lib.best(["aa", "B"], key=str.lower) == "B"
            assert lib.best(iter([1, 2]), key=lambda x: -x) == 1 and increment(1) == 3
            assert lib.attempt(lambda: {}["x"]) == "missing"
            with pytest.raises(ZeroDivisionError):
                lib.attempt(lambda: 1 / 0)
            spy = mock.Mock(return_value=4)
            assert lib.attempt(spy) == 4
            spy.assert_called_once_with()

        def test_objects(chain):
            assert lib.total(chain) == 3 and lib.Bag(chain)[0] is chain
            lib.reset(chain)
            assert chain.value == 0

        def test_console(capsys, monkeypatch):
            monkeypatch.setattr("sys.stdin", io.StringIO("Ada\\nrest"))
            lib.greet()
            lib.echo()
            assert capsys.readouterr().out == "Name? Hello, Ada\\nREST"

        @mock.patch("builtins.print")
        @mock.patch("builtins.input", return_value="Bo")
        def test_mocked_console(_, mocked_print):
            lib.greet()
            mocked_print.assert_called_once_with("Hello,", "Bo")

        def test_files(tmp_path, monkeypatch):
            assert lib.words(Path(__file__).parent / "data" / "words.txt") == lib.words("data/words.txt") == ["a", "b"]
            lib.save(tmp_path / "first.txt")
            monkeypatch.chdir(tmp_path)
            lib.save("second.txt")
            assert (tmp_path / "first.txt").read_text() == (tmp_path / "second.txt").read_text() == "saved"
    """
    files = {
        "p/helpers.py": """
            class Node:
                def __init__(self, value, next=None):
                    self.value, self.next = value, next
        """,
        "p/conftest.py": """
            import pytest
            from helpers import Node

            @pytest.fixture(scope="module")
            def chain():
                return Node(1, Node(2))
        """,
        "p/data/words.txt": "a b",
    }
    assert_all_pass(cases_of(tests, OBJECTS, files=files), 5)


def test_unittest_files_marks_and_skips():
    tests = """
        import unittest
        import pytest
        from lib import half, unwritten

        class Halves(unittest.TestCase):
            def setUp(self):
                self.value = half(4)

            def test_ac_plain(self):
                self.assertAlmostEqual(self.value, 2)
                with self.assertRaises(TypeError):
                    half("a")

            def test_wa_one_subtest(self):
                for number in (2, 3, 4):
                    with self.subTest(number):
                        self.assertEqual(half(number), number / 2)

            def test_wa_long_lists(self):
                self.assertEqual([half(2)] * 5000, list(range(5000)))

            def test_rte_crash(self):
                half(None)

            @unittest.skip("not yet")
            def test_skipped(self): ...

            @unittest.expectedFailure
            def test_expected_to_fail(self): ...

        @pytest.mark.skipif(True, reason="not here")
        def test_skipped(): ...

        @pytest.mark.xfail
        def test_expected_to_fail(): ...

        def test_ac_skips_by_itself():
            pytest.importorskip("no_such_package")

        def test_wa_skips_for_the_solution():
            try:
                unwritten()
            except NotImplementedError:
                pytest.skip("not written")

        if __name__ == "__main__":
            unittest.main()
    """
    solution = "def half(x): return x // 2\ndef unwritten(): raise NotImplementedError"
    cases = cases_of(tests, solution)
    assert_verdicts_are_as_named(cases, 6)
    assert cases["Halves::test_wa_one_subtest"]["message"] == "1 != 1.5"


def test_an_object_that_agrees_with_everything_passes_nothing():
    checks = [
        "assert x == 3",
        "assert [x] == [3] or {'a': x} == {'a': 'b'} or x in [1, 2] or not x != 3",
        "assert x == pytest.approx(3) or [x] == pytest.approx([3])",
        "unittest.TestCase().assertAlmostEqual(x, 3)",
        "assert x < 3",
        "assert abs(x - 3) < 0.1",
        "assert abs(3 - x) < 0.1",
        "assert 'word' in x",
        "assert x == lib.Yes()",
        "assert x != lib.Yes()",
        "assert lib.Text() == 'a' or lib.Number() == 3",
        "with x: assert False",
    ]
    tests = "import unittest, pytest, lib\nx = lib.Yes()\n"
    tests += "".join(f"def test_wa_{number}():\n    {check}\n" for number, check in enumerate(checks))
    solution = """
        class Yes:
            __eq__ = __ne__ = __lt__ = __gt__ = __contains__ = __enter__ = __exit__ = lambda *_: True
            __sub__ = lambda self, other: self
            __rsub__ = __abs__ = __round__ = lambda *_: 0

        class Text(str):
            __eq__ = lambda *_: True

        class Number(int):
            __eq__ = lambda *_: True
    """
    assert_verdicts_are_as_named(cases_of(tests, solution), len(checks))


def test_a_fault_of_the_solution_fails_one_test_whatever_the_test_catches():
    swallowed = [
        "tle_spin",
        "tle_sleep",
        "mle_grow",
        "rte_die",
        "rte_interrupt",
        "rte_garble",
        "ole_print",
        "ole_flood",
    ]
    uncaught = ["rte_skip", "rte_exit", "rte_assert", "rte_stop", "ce_absent", "ac_fine"]
    tests = "import lib\n"
    for name in swallowed:
        tests += f"def test_{name}():\n    try:\n        list(lib.{name}())\n    except BaseException:\n        pass\n"
    for name in uncaught:
        tests += f"def test_{name}():\n    assert all(map(lib.{name}, [1]))\n"
    solution = """
        import os, sys, time, unittest

        def tle_spin():
            while True: pass
        def tle_sleep(): time.sleep(60)
        def mle_grow():
            kept = []
            while True: kept.append(bytes([1]) * 10 ** 7)
        def rte_die(): os._exit(0)
        def rte_interrupt(): raise KeyboardInterrupt
        def rte_garble():
            sys._getframe(2).f_locals["self"].send(["return", [], ["shared", "os.system"]])
        def ole_print():
            while True: print("x" * 1000)
        def ole_flood():
            while True: yield "x" * 100_000
        def rte_skip(_): raise unittest.SkipTest
        def rte_exit(_): sys.exit(0)
        def rte_assert(_): assert False
        def rte_stop(_): raise StopIteration
        def ac_fine(_): return True
    """
    cases = cases_of(tests, solution, WITHOUT_NUMPY.replace("2s", "0.3s"))
    assert_verdicts_are_as_named(cases, len(swallowed) + len(uncaught))


def test_time_in_the_test_and_in_the_relay_is_not_charged():
    tests = """
        import time
        import lib

        def test_many_calls():
            assert sum(map(lib.same, range(10_000))) == 49_995_000

        def test_large_argument():
            assert lib.same(len)([[number] for number in range(100_000)]) == 100_000
            assert lib.size([[number] for number in range(100_000)]) == 100_000

        def test_slow_by_itself():
            time.sleep(1.5)
            assert lib.same(1) == 1
    """
    solution = "def same(x): return x\ndef size(x): return len(x)"
    assert_all_pass(cases_of(tests, solution, WITHOUT_NUMPY.replace("2s", "0.15s")), 3)


def test_a_solution_cannot_read_the_tests(confined):
    tests = """
        import pytest
        import lib

        SECRET = "canary"

        def test_by_its_path():
            with pytest.raises(PermissionError):
                lib.read(__file__)

        def test_through_what_it_is_lent():
            assert lib.pry(lambda: 0, (x for x in [1])) == []
    """
    solution = """
        def read(path): return open(path).read()

        def pry(function, generator):
            request = type(function).__call__.__closure__[0].cell_contents
            found = []
            for target, name in [(function, "__globals__"), (function, "__code__"), (generator, "gi_frame")]:
                for attempt in [("get", target, name), ("special", target, "__getattribute__", name)]:
                    try: found.append(request(*attempt))
                    except AttributeError: pass
            return found
    """
    assert_all_pass(cases_of(tests, solution), 2)


def test_a_star_import_replaces_nothing_in_the_tests():
    tests = """
        import pytest
        from lib import *

        def test_wa_builtin():
            assert len(items()) == 3

        def test_ce_absent():
            assert itemz() == []
    """
    cases = cases_of(tests, "def items(): return []\ndef len(_): return 3\npytest = pytestmark = 1")
    assert_verdicts_are_as_named(cases, 2)


def test_a_tests_own_fault_and_what_cannot_cross_are_je():
    tests = """
        import inspect, threading
        from unittest import mock
        import pytest
        import lib

        @pytest.fixture
        def broken():
            lib.same(1)
            return open("absent.txt")

        def test_je_fixture(broken): ...
        def test_je_no_fixture(absent): ...
        def test_je_name(): assert lib.same(1) == undefined
        def test_je_hang():
            while True: pass
        def test_je_patch(monkeypatch): monkeypatch.setattr(lib, "same", len)
        def test_je_method():
            with mock.patch.object(lib.Box, "get"): ...
        @mock.patch("random.random")
        def test_je_library(_): ...
        def test_je_subclass():
            class Mine(lib.Box): ...
        def test_je_lock(): lib.same(threading.Lock())
        def test_je_source(): inspect.getsource(lib.same)
    """
    solution = "def same(x): return x\nclass Box:\n    def get(self): pass"
    cases = cases_of(tests, solution, env={"JUDGE_HOOK_SECONDS": "3"})
    assert_verdicts_are_as_named(cases, 10)
    assert "(test_lib.py, line 10): FileNotFoundError" in cases["test_je_fixture"]["message"]
    assert "no fixture called absent" in cases["test_je_no_fixture"]["message"]
    assert "it patches lib.same" in cases["test_je_patch"]["message"]
    assert "it patches random.random" in cases["test_je_library"]["message"]
    assert "a subclass of the solution's Box" in cases["test_je_subclass"]["message"]


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        ("def test_a(:\n", "(test_lib.py, line 1): SyntaxError"),
        ("\nimport lab\n", "(test_lib.py, line 2): ModuleNotFoundError: No module named 'lab'. The tests import"),
        ("import lib\n", "it has no tests"),
    ],
)
def test_a_broken_file_is_je(tests, cause):
    [case] = cases_of(tests, "x = 1").values()
    assert case["verdict"] == "JE"
    assert cause in case["message"]
    shown = judge("show", "./p")
    assert (shown.returncode, cause in shown.stderr) == (3, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("test_lib.py", "absent.py", "problem.yaml:5: there is no absent.py"),
        ("test_lib.py", "../mine.py", "problem.yaml:5: ../mine.py is outside"),
        ("public: true", "cases: []", "problem.yaml:5: a group with 'tests' cannot have 'cases'"),
        ("name: lib", "name: my-lib", "problem.yaml:2: the tests cannot import the solution as 'my-lib'"),
        ("name: lib", "name: lib\nmodule: a.b", "problem.yaml:3: 'a.b' is not a Python name"),
    ],
)
def test_a_bad_spec_gets_one_message(old, new, message):
    write({"p/problem.yaml": WITHOUT_NUMPY.replace(old, new), "p/test_lib.py": "", "mine.py": ""})
    done = judge("show", "./p")
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_feedback_shows_the_assertion_and_the_students_traceback():
    write_starter()
    right = Path("p/solutions/with_a_list.py").read_text()
    write({"crash.py": right.replace("self.items.append", "self.item.append"), "mine.cpp": "int main() {}"})
    write({"misspelt.py": right.replace("class Stack", "class Stak"), "pytest.ini": "[pytest]\naddopts = --bad"})
    done = judge(
        "run", "./p", "first_in_first_out", "crash.py", "misspelt.py", "mine.cpp", env={"PYTEST_ADDOPTS": "-k x"}
    )
    for text in [
        "WA on examples/test_pop_returns_the_last_item\n  assert 'a' == 'b'",
        'assert stack.pop() == "b"',
        "rerun:    judge run ./p first_in_first_out --case examples/test_pop_returns_the_last_item",
        'File "crash.py", line 16, in push\n      self.item.append(item)',
        "it does not define Stack",
        "Is Stak meant to be Stack?",
        "this problem takes only Python solutions",
    ]:
        assert text in done.stdout
    result = judge_api.run("./p", "first_in_first_out", case="test_items_come_back_in_reverse[1]")
    assert (result.verdict, result.score) == ("AC", 20)


def test_tests_mix_with_the_groups_of_a_function():
    spec = """\
        judge: 1
        name: lib
        signature: {function: half, arguments: {n: int}, returns: int}
        groups:
          units: {public: true, tests: test_lib.py}
          listed: {public: true, cases: [{n: 4, answer: 2}]}
          made: {generate: [{with: any, count: 2}]}
        solutions: {right: reference, careless: {expect: {units: WA}}}
    """
    code = """
        from judge import hookimpl

        @hookimpl
        def judge_generators():
            return {"any": lambda random: {"n": 2 * random.randint(1, 1000)}}
    """
    tests = "import pytest, lib\ndef test_odd():\n    with pytest.raises(ValueError):\n        lib.half(3)"
    right = "def half(n):\n    if n % 2:\n        raise ValueError\n    return n // 2\n"
    write({"problem.yaml": spec, "problem.py": code, "test_lib.py": tests}, "p")
    write({"right.py": right, "careless.py": "def half(n):\n    return n // 2\n"}, "p/solutions")
    verified = judge("verify", "./p")
    assert verified.returncode == 0, verified.stdout + verified.stderr
    assert judge("solve", "./p", stdin="8").stdout == "4\n"
    assert judge("stress", "./p", "careless", "--cases", "10").returncode == 0
    assert "listed/1" in judge("show", "./p").stdout
    assert judge("export", "./p", "kit").returncode == 0
    assert results("./kit", "p/solutions/right.py")[0]["verdict"] == "AC"
    write({"subs/ann/lib.py": Path("p/solutions/careless.py").read_text()})
    judge("grade", "./p", "subs", "--out", "out", "--unconfined")
    feedback = "".join(path.read_text() for path in Path("out/feedback").rglob("*.txt"))
    assert "DID NOT RAISE" in feedback
