"""A test gives the same outcome in the judge as under plain pytest, where the solution is in its own process."""

import re
import subprocess
import sys

import pytest

from tests.conftest import judge, write
from tests.test_unit_tests import SPEC, cases_of, write_starter


def assert_same_as_pytest(tests, solution, count, **options):
    """Returns the names of those that pass."""
    cases = cases_of(tests, solution, **options)
    write({"native/test_lib.py": tests, "native/lib.py": solution})
    native = subprocess.run([sys.executable, "-m", "pytest", "-rp", "-q", "native"], capture_output=True, text=True)
    passed = set(re.findall(r"PASSED \S+?::(\S+)", native.stdout))
    assert len(cases) == count
    assert {name: case["verdict"] for name, case in cases.items()} == {
        name: "AC" if name in passed else "WA" for name in cases
    }, {name: case["message"] for name, case in cases.items() if case["message"]}
    return passed


SHARING = """
    import lib

    def test_constructor_copies():
        mine = [1]
        cart = lib.Cart(mine)
        mine.append(2)
        assert cart.total() == 1

    def test_getter_copies():
        cart = lib.Cart([1])
        cart.get_items().append(2)
        assert cart.total() == 1

    def test_add_leaves_the_callers_list():
        mine = [1]
        lib.Cart(mine).add(2)
        assert mine == [1]

    def test_no_shared_default():
        assert lib.Cart().items is not lib.Cart().items

    def test_copy_is_independent():
        cart = lib.Cart([1])
        cart.copy().items.append(2)
        assert cart.items == [1]

    def test_an_earlier_result_stays():
        first = lib.Cart([1]).report()
        lib.Cart([2]).report()
        assert first == {"items": [1]}

    def test_a_link_outlasts_many_others():
        mine = [1]
        cart = lib.Cart(mine)
        for _ in range(500):
            cart.fresh()
        cart.add(2)
        assert mine == [1]
"""
CARELESS = """
    REPORT = {}

    class Cart:
        def __init__(self, items=[]): self.items = items
        def add(self, item): self.items.append(item)
        def get_items(self): return self.items
        def copy(self): return Cart(self.items)
        def total(self): return sum(self.items)
        def fresh(self): return [[1], {2: [3]}]
        def report(self):
            REPORT["items"] = self.items
            return REPORT
"""
CAREFUL = (
    CARELESS.replace("self.items = items", "self.items = list(items)")
    .replace("return self.items", "return list(self.items)")
    .replace("return REPORT", "return dict(REPORT)")
)


@pytest.mark.parametrize(("solution", "passed"), [(CARELESS, 0), (CAREFUL, 7)], ids=["careless", "careful"])
def test_a_container_that_is_shared_by_mistake_is_seen(solution, passed):
    assert len(assert_same_as_pytest(SHARING, solution, 7)) == passed


def test_a_tests_changes_reach_the_solutions_containers():
    tests = """
        import random
        import lib

        def test_attribute():
            board = lib.Board()
            board.rows[1][0] = "x"
            board.seen.add(3)
            assert board.state() == ((".", "x"), {3})

        def test_a_row_that_is_kept():
            board = lib.Board()
            row = board.rows[0]
            board.state()
            row[0] = "o"
            assert board.state()[0] == ("o", ".")

        def test_global():
            lib.log(1)
            lib.LOG.clear()
            lib.log(3)
            assert lib.LOG == [3]

        def test_objects_as_keys():
            board = lib.Board()
            by_board = board.by_board
            by_board[lib.Board()] = 2
            board.remember()
            assert sorted(by_board.values()) == sorted(board.by_board.values()) == [1, 2]

        def test_a_loop_over_it_goes_on():
            queue = lib.QUEUE
            assert [lib.length(queue) for _ in lib.walk()] == [3, 3, 3]

        def test_one_that_grows_large():
            out = []
            lib.fill(out, 50_000)
            assert len(out) == 50_000
            lib.fill(out, 1)
            assert len(out) == 50_001

        def test_random_changes_on_both_sides():
            generator = random.Random(1)
            shared = lib.LOG
            shared.clear()
            model = []
            for step in range(300):
                shared.append([step]) if generator.random() < 0.5 else lib.log([step])
                model.append([step])
                index = generator.randrange(len(model))
                shared[index].append(0) if generator.random() < 0.5 else lib.extend_entry(index)
                model[index].append(0)
                if len(model) > 20:
                    del shared[:10], model[:10]
                assert lib.logged() == repr(model) == repr(shared)
    """
    solution = """
        import collections
        LOG = []
        QUEUE = collections.deque([(1, "a"), 2.5, 10**9])
        def log(entry): LOG.append(entry)
        def extend_entry(index): LOG[index].append(0)
        def logged(): return repr(LOG)
        def walk(): yield from QUEUE
        def length(items): return len(items)
        def fill(out, count): out.extend(range(count))

        class Board:
            def __init__(self):
                self.rows = [["."], ["."]]
                self.seen = set()
                self.by_board = {}
            def state(self): return tuple(row[0] for row in self.rows), frozenset(self.seen)
            def remember(self): self.by_board[self] = 1
    """
    assert len(assert_same_as_pytest(tests, solution, 7)) == 7


QUESTIONS = """
    import abc, dataclasses, enum, inspect, types, typing, unittest
    import pytest
    from lib import Item, Level, Shape, chain, logged, ones

    def test_is_dataclass(): assert dataclasses.is_dataclass(Item)
    def test_asdict(): assert dataclasses.is_dataclass(Item("a")) and dataclasses.asdict(Item("a")) == {"name": "a"}
    def test_replace(): assert dataclasses.is_dataclass(Item) and dataclasses.replace(Item("a"), name="b") == Item("b")
    def test_generator(): assert isinstance(ones(), types.GeneratorType) and inspect.isgenerator(ones())
    def test_generator_function(): assert inspect.isgeneratorfunction(ones) and inspect.isfunction(ones)
    def test_property(): assert isinstance(Item.size, (property, classmethod))
    def test_enum(): assert issubclass(Level, enum.Enum)
    def test_abstract(): assert issubclass(Shape, abc.ABC) and inspect.isabstract(Shape)
    def test_signature(): assert inspect.signature(ones).parameters["n"].default == 1
    def test_signature_of_init(): assert list(inspect.signature(Item.__init__).parameters) == ["self", "name"]
    def test_annotations(): assert ones.__annotations__ == {"n": int, "return": typing.Iterator[int]}
    def test_hints(): assert typing.get_type_hints(Item) == {"name": str | None}
    def test_own_equality(): assert "__eq__" in vars(Item)
    def test_class_docstring(): assert Shape.__doc__
    def test_method_docstring(): assert Item("a").shout.__doc__ == "Loudly."
    def test_match(): assert getattr(Item, "__match_args__", ()) == ("name",)
    def test_wraps():
        @logged
        def function(): "Its own."
        assert (function.__name__, function.__doc__) == ("function", "Its own.")
    def test_cause():
        with pytest.raises(KeyError) as caught: chain()
        assert isinstance(caught.value.__cause__, ValueError)

    class TestCase(unittest.TestCase):
        def test_instance(self): self.assertIsInstance(Level.LOW, enum.Enum)
"""
AS_ASKED = """
    import abc, dataclasses, enum, functools, typing

    @dataclasses.dataclass
    class Item:
        name: str | None
        @property
        def size(self): return 1
        def shout(self): "Loudly."

    class Level(enum.Enum):
        LOW = 1

    class Shape(abc.ABC):
        "Anything with an area."
        @abc.abstractmethod
        def area(self): ...

    def ones(n: int = 1) -> typing.Iterator[int]: yield n
    def logged(function): return functools.wraps(function)(lambda: function())
    def chain(): raise KeyError from ValueError()
"""
NOT_AS_ASKED = """
    class Item:
        def __init__(self, label): self.name = label
        def size(self): return 1
        def shout(self): pass

    class Level:
        LOW = 1

    class Shape: pass

    def ones(n=2): return iter([n])
    def logged(function): return lambda: function()
    def chain(): raise KeyError
"""


@pytest.mark.parametrize(("solution", "passed"), [(AS_ASKED, 19), (NOT_AS_ASKED, 0)], ids=["right", "wrong"])
def test_questions_about_what_the_solution_has_made(solution, passed):
    assert len(assert_same_as_pytest(QUESTIONS, solution, 19)) == passed


def test_subclasses_of_plain_types_compare_by_what_they_hold():
    tests = """
        import lib
        def test_list(): assert lib.Stack([1]) == [1] != lib.Stack([2]) and isinstance(lib.Stack(), list)
        def test_dict(): assert {"a": 1} == lib.Bag(a=1)
        def test_enums(): assert lib.Level.LOW == 1 < 2 > lib.Level.LOW and lib.Suit.HEARTS == "h"
        def test_unequal(): assert lib.Stack([1]) == (1,)
    """
    solution = """
        import enum
        class Stack(list): pass
        class Bag(dict): pass
        class Level(enum.IntEnum): LOW = 1
        class Suit(str, enum.Enum): HEARTS = "h"
    """
    assert len(assert_same_as_pytest(tests, solution, 4)) == 3


def test_seeds_and_variables_reach_the_solution():
    tests = """
        import random
        import numpy as np
        import lib

        def test_seed():
            random.seed(1)
            assert lib.roll() == random.Random(1).random()

        def test_numpys_seed():
            np.random.seed(1)
            assert lib.draw() == np.random.RandomState(1).rand()

        def test_generator():
            given, model = random.Random(2), random.Random(2)
            assert [lib.roll(given), given.random()] == [model.random(), model.random()]

        def test_variable(monkeypatch):
            monkeypatch.setenv("SHOP", "1")
            assert lib.shop() == "1"
            monkeypatch.delenv("SHOP")
            assert lib.shop() is None
    """
    solution = """
        import os, random
        import numpy as np
        def roll(generator=random): return generator.random()
        def draw(): return np.random.rand()
        def shop(): return os.environ.get("SHOP")
    """
    assert len(assert_same_as_pytest(tests, solution, 4, spec=SPEC)) == 4


def test_long_iterations():
    tests = """
        import itertools, pytest, lib

        def test_many():
            assert sum(lib.count(700_000)) == 700_000 * 699_999 // 2

        def test_error_comes_in_its_place():
            seen = []
            with pytest.raises(ValueError):
                seen.extend(lib.count(7777, then=ValueError))
            assert len(seen) == 7777

        def test_an_item_that_is_used_again():
            assert [item[0] for item in lib.reused(6000)] == list(range(6000))
    """
    solution = """
        def count(end, then=None):
            yield from range(end)
            if then: raise then

        def reused(end):
            item = [0]
            for item[0] in range(end): yield item
    """
    assert len(assert_same_as_pytest(tests, solution, 3)) == 3


def test_input_on_import_is_the_solutions_fault():
    [case] = cases_of("from lib import double\ndef test_a(): pass", "def double(n): return 2 * n\ninput()").values()
    assert (case["verdict"], case["message"]) == ("CE", "EOFError: EOF when reading a line (mine.py, line 2)")


def test_a_test_file_that_calls_unittest_main_unguarded():
    tests = (
        "import unittest, lib\nclass T(unittest.TestCase):\n    def test_a(s): s.assertEqual(lib.X, 1)\nunittest.main()"
    )
    assert [case["verdict"] for case in cases_of(tests, "X = 1").values()] == ["AC"]


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        (
            "import subprocess, sys\ndef test_a(): subprocess.run([sys.executable, 'lib.py'])",
            "runs lib.py as a program",
        ),
        ("import pytest\n@pytest.mark.parametrize('a,b', [(1,)])\ndef test_a(a, b): pass", "number of values (1)"),
    ],
    ids=range(2),
)
def test_the_cause_of_a_je_is_given_whole(tests, cause):
    [case] = cases_of(tests, "X = 1").values()
    assert (case["verdict"], cause in case["message"]) == ("JE", True), case["message"]


def test_the_starter_can_be_imported():
    write_starter()
    judge("new", "./p", "mine.py")
    assert subprocess.run([sys.executable, "mine.py"]).returncode == 0


def test_pytest_judge_leaves_a_problems_own_tests_to_the_judge():
    write_starter()
    write({"test_other.py": "def test_other(): pass"})
    done = subprocess.run([sys.executable, "-m", "pytest", "--judge", "./p", "-q"], capture_output=True, text=True)
    assert "3 passed" in done.stdout, done.stdout


def test_an_endless_generator_is_stopped():
    [case] = cases_of("import lib\ndef test_a(): list(lib.ones())", "def ones():\n    while True: yield 1").values()
    assert (case["verdict"], case["message"]) == ("TLE", "the test was not over after 2,000,000 items from it")
