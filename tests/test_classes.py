"""Class problems: a constructor and a sequence of calls."""

import shutil
from pathlib import Path

import pytest

from tests.conftest import ROOT, as_json, judge, results, run_cases, write

LRU = ROOT / "examples/lru"
SPEC = """\
judge: 1
name: bag
signature:
  class: Bag
  arguments: {first: int}
  methods:
    add_one: {arguments: {value: int}}
    items: {returns: "list[int]"}
    mean: {returns: float}
limits: {time: 300ms}
groups:
  all:
    public: true
    cases:
      - first: 1
        calls:
          - {items: [], answer: [1]}
          - {add_one: [2]}
          - {items: [], answer: [1, 2]}
          - {mean: [], answer: 1.5}
"""
BAG = """\
class Bag:
    def __init__(self, first): self.values = [first]
    def add_one(self, value): self.values.append(value); return self
    def items(self): return self.values
    def mean(self): return sum(self.values) / len(self.values) + 1e-9
"""


@pytest.mark.parametrize(
    "source",
    [
        BAG,
        BAG.replace("add_one", "addOne").replace("    def mean", "    @property\n    def mean"),
        "assert open(0).read() == '1\\n4\\nitems\\nadd_one 2\\nitems\\nmean\\n'\nprint('1\\n1 2\\n1.5')",
    ],
)
def test_each_answer_is_taken_as_it_is_returned(source):
    [result] = run_cases(source, SPEC)
    assert result.verdict == "AC", result


@pytest.mark.parametrize(
    ("old", "new", "verdict", "message", "last_line"),
    [
        (
            "append(value)",
            "insert(0, value)",
            "WA",
            "call 3, items(): at [0]: expected 1, got 2",
            "print(obj.items())  # should be [1, 2]",
        ),
        (
            "return sum",
            "sum",
            "WA",
            "call 4, mean(): it returned None, where float was wanted",
            "print(obj.mean())  # should be 1.5",
        ),
        (
            "append(value)",
            "add(value)",
            "RTE",
            "AttributeError: 'list' object has no attribute 'add' (mine.py, line 3)",
            "obj.add_one(2)",
        ),
        (
            "append(value)",
            "extend(all(iter(lambda: 1, 0)))",
            "TLE",
            "it used more than 0.3 s of CPU time",
            "obj.add_one(2)",
        ),
        ("[first]", "[first / 0]", "RTE", "ZeroDivisionError: division by zero (mine.py, line 2)", "obj = Bag(1)"),
        (
            "return self.values",
            "import os; os._exit(0)",
            "RTE",
            "it exited without returning an answer",
            "print(obj.items())  # should be [1]",
        ),
    ],
)
def test_feedback_has_the_calls_up_to_the_first_wrong_one(old, new, verdict, message, last_line):
    [result] = run_cases(BAG.replace(old, new), SPEC)
    assert (result.verdict, result.message) == (verdict, message)
    assert (result.details.call.split("\n")[0], result.details.call.split("\n")[-1]) == ("obj = Bag(1)", last_line)


@pytest.mark.parametrize(
    ("old", "new", "cause", "hint"),
    [
        ("class Bag", "class Bags", "there is no class called Bag", "Is Bags meant to be Bag?"),
        ("def mean", "def means", "class Bag has no method called mean", "Is means meant to be mean?"),
        ("self, value", "value", "the method add_one must take (self, value)", ""),
        ("self, first", "self, first, second", "Bag(first, second) cannot be called with (first)", ""),
        ("self.values", "self.items", "its attribute self.items hides the method items, so rename the attribute", ""),
    ],
)
def test_a_class_that_does_not_fit_is_a_ce(old, new, cause, hint):
    [result] = run_cases(BAG.replace(old, new), SPEC)
    wanted = "class Bag with __init__(self, first), add_one(self, value), items(self), mean(self)"
    assert (result.verdict, result.message, result.details.hint) == ("CE", f"{cause}. Wanted: {wanted}", hint)


def test_a_method_in_camel_case_is_not_taken_for_a_misspelling():
    [result] = run_cases(BAG.replace("add_one", "addOne").replace("self.values", "self.items"), SPEC)
    assert (result.verdict, result.details.hint) == ("CE", "")


def test_the_reference_gives_missing_answers_and_verify_holds_it_to_the_listed_ones():
    spec = SPEC.replace(", answer: [1, 2]", "") + "solutions: {bag: reference}"
    write(
        {
            "p/problem.yaml": spec,
            "p/solutions/bag.py": BAG,
            "wrong.py": BAG.replace("append(value)", "insert(0, value)"),
        }
    )
    assert results("./p", "wrong.py")[0]["failure"]["expected"] == "[1, 2]"
    write({"p/problem.yaml": spec.replace("1.5", "2.5")})
    checks = {check["name"]: check for check in as_json("verify", "./p")["checks"]}
    assert "call 4, mean(): expected 2.5, got 1.5" in checks["examples"]["notes"][0]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("{add_one: [2]}", "{add_on: [2]}", 18, "unknown key 'add_on'. Did you mean 'add_one'?"),
        ("{add_one: [2]}", "{add_one: [2, 3]}", 18, "the arguments of add_one must have the length 1, not 2"),
        ("{add_one: [2]}", "{add_one: [x]}", 18, "item 1 of the arguments of add_one must be a whole number"),
        ("{add_one: [2]}", "{add_one: [2], answer: 1}", 18, "add_one has no 'returns', so it has no answer"),
        ("{add_one: [2]}", "{add_one: [2], mean: []}", 18, "a call must name one method, not 2"),
        (", answer: 1.5", "", 15, "this case has no answer, and there is no reference"),
        ("returns: float", "returns: real", 9, "unknown type 'real'"),
        ("  class: Bag", "  class: Bag\n  returns: int", 5, "'returns' has no meaning here"),
        ("  class: Bag", "  function: bag", 6, "'methods' has no meaning here, since it goes with 'class'"),
        ("{first: int}", "{calls: int}", 5, "cases use 'calls' for the calls"),
    ],
)
def test_a_bad_spec_gets_one_message_with_its_line(old, new, line, cause):
    write({"p/problem.yaml": SPEC.replace(old, new)})
    done = judge("show", "./p")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith(f"judge: p/problem.yaml:{line}: {cause}"), done.stderr


def test_a_generator_that_makes_a_bad_call_is_named():
    shutil.copytree(LRU, "p")
    write({"p/problem.py": Path("p/problem.py").read_text().replace('("get", key)', '("get", key, 0)')})
    done = judge("run", "./p", "dictionary")
    assert (done.returncode, "but get takes 1" in done.stdout) == (3, True), done.stdout


def test_the_lru_problem_is_at_most_60_lines_for_its_setter():
    files = ["problem.yaml", "problem.py", "statement.md", "solutions/dictionary.py"]
    assert sum(len((LRU / name).read_text().splitlines()) for name in files) <= 60
    assert {path.name for path in LRU.iterdir()} - {"__pycache__"} == {*files[:3], "solutions"}


def test_a_long_sequence_shows_its_last_calls():
    source = (LRU / "solutions/dictionary.py").read_text()
    write({"mine.py": source.replace("self.capacity = capacity", "self.capacity = min(capacity, 99)")})
    failure = results(LRU, "mine.py", "--case", "hidden/11")[0]["failure"]
    first, *calls = failure["input"].split("\n")
    assert (failure["call"], first.endswith("earlier calls)"), len(calls)) == ("", True, 8)
    assert f", {calls[-1]}: expected {failure['expected']}, got -1" in failure["message"]


def test_scale_measures_growth_in_the_number_of_calls():
    judge("new", "--problem", "p", "--kind", "class")
    source = Path("p/solutions/two_stacks.py").read_text()
    write(
        {
            "slow.py": source.replace(
                "return self.minimums[-1] if self.minimums else None", "return min(self.values, default=None)"
            )
        }
    )
    [family] = as_json("scale", "./p", "slow.py", "--cells", 32000, "--time-limit", 5)["families"]
    assert [point["size"] for point in family["points"]][-2:] == [16000, 32000]
    assert family["exponent"] > 1.4


def test_a_kit_and_a_class_run_work_on_a_class(confined):
    assert judge("export", LRU, "kit").returncode == 0
    assert {path.name for path in Path("kit/starters").iterdir()} == {"starter.cpp", "starter.java", "starter.js"}
    right, wrong = (LRU / "solutions" / name for name in ("dictionary.py", "stale.py"))
    assert [result["verdict"] for result in results("./kit", right, wrong)] == ["AC", "WA"]
    assert judge("solve", "./kit", right, stdin="1 3 put 1 10 get 1 get 2").stdout == "10\n-1\n"
    write({"class/ann/notes.py": "print(1)", "class/ann/hw.py": wrong.read_text()})
    assert as_json("grade", LRU, "class", "--out", "out")["students"][0]["score"] == 20
    [feedback] = Path("out").rglob("ann*.txt")
    assert feedback.read_text().count("obj.") == 5


@pytest.mark.parametrize("kind", ["function", "class", "text", "tests"])
def test_each_kind_of_new_problem_is_sound(kind):
    assert judge("new", "--problem", "p", "--kind", kind).returncode == 0
    checks = as_json("verify", "./p", "--time-limit", 5)["checks"]
    assert [check for check in checks if check["status"] not in ("ok", "skipped")] == []
    assert judge("new", "./p", "mine.py").returncode == 0
    assert results("./p", "mine.py")[0]["verdict"] in ("RTE", "WA")


@pytest.mark.parametrize("name", ["lru", "prune"])
def test_the_examples_solutions_get_their_verdicts(name):
    found = results(ROOT / "examples" / name, "--time-limit", 5)
    assert [result["as_expected"] for result in found] == [True] * 6
