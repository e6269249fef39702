"""Tuples, sets, dicts and nodes: in specs, generators, solutions, the text form, feedback and shrinking."""

import json
import random
from pathlib import Path

import pytest

from judge.model.errors import InputError
from judge.model.signature import Signature
from judge.model.types.codec import from_plain, plain_answer
from judge.model.types.display import python_code, tree_picture
from judge.model.types.tree import parse_type
from judge.specs import textform
from tests.conftest import ROOT, as_json, judge, results, run_cases, write
from tests.random_values import random_type, random_value


def spec(arguments, ending, *cases):
    signature = f"signature: {{function: f, arguments: {{{arguments}}}, {ending}}}"
    listed = "".join(f"\n      - {{{case}}}" for case in cases)
    return f"judge: 1\nname: p\n{signature}\ngroups:\n  all:\n    public: true\n    scoring: each\n    cases:{listed}\n"


def message_for(returns, answer, body):
    [result] = run_cases(f"def f():\n    {body}", spec("", f'returns: "{returns}"', f"answer: {answer}"))
    return f"{result.verdict} {result.message}".strip()


def test_random_values_survive_the_text_form_and_python():
    chance = random.Random(1)
    for _ in range(3000):
        types = {f"a{index}": random_type(chance) for index in range(chance.randint(1, 3))}
        arguments = {name: random_value(chance, written) for name, written in types.items()}
        signature = Signature("f", types, "int")
        if list(types.values()) != ["str"]:
            assert textform.read_input(signature, textform.write_input(signature, arguments)) == arguments, types
        value_type, value = parse_type(types["a0"]), arguments["a0"]
        # An answer has no outer length, so `none` alone is None, and a text stands bare.
        is_ambiguous = value_type.without_none.name == "str" or (
            "[None]" in repr(value) and " | None" in str(value_type)
        )
        if not is_ambiguous:
            assert textform.read_answer(value_type, textform.write_answer(value_type, value)) == value, (types, value)
        if "Node" not in types["a0"]:
            assert eval(python_code(value_type, value)) == from_plain(value_type, value)


@pytest.mark.parametrize(
    ("written", "value", "as_input", "as_answer"),
    [
        ("list[list[int]]", [[1, 2], []], "2\n2\n1 2\n0\n\n", "1 2\n[]"),
        ("list[str | None]", ["a b", None], '"a b"\nnone\n', '"a b"\nnone'),
        ("list[float] | None", [1.5], "1\n1.5\n", "1.5"),
        ("dict[str, list[int]]", [["a", [1, 2]], ["b", []]], "2\na 2 1 2\nb 0\n", "a 2 1 2\nb 0"),
        ("list[tuple[int, int]]", [[1, 2], [3, 4]], "2\n1 2\n3 4\n", "1 2\n3 4"),
        ("tuple[str, set[int]]", ["a", [1, 2]], "a 2 1 2\n", "a\n1 2"),
        ("TreeNode", [1, None, 2], "1 none 2\n", "1 none 2"),
    ],
)
def test_the_text_form(written, value, as_input, as_answer):
    assert textform.write_input(Signature("f", {"a": written}, "int"), {"a": value}) == as_input
    assert textform.write_answer(parse_type(written), value) == as_answer


def test_a_solution_gets_real_values():
    arguments = (
        'd: "dict[int, set[str]]", t: "tuple[int, list[tuple[int, ...]]]", s: "set[set[int]]", c: "ListNode[str]"'
    )
    case = "d: {2: {b, a}, 1: []}, t: [1, [[2, 3]]], s: [[1]], c: [x, y], answer: true"
    source = """
        def f(d, t, s, c):
            assert list(d.items()) == [(2, {"a", "b"}), (1, set())] and t == (1, [(2, 3)]) and s == {frozenset([1])}
            return (c.val, c.next.val, c.next.next, type(c)) == ("x", "y", None, ListNode)
    """
    assert run_cases(source, spec(arguments, "returns: bool", case))[0].verdict == "AC"


@pytest.mark.parametrize(
    "own_class",
    [
        "class TreeNode:\n    def __init__(self, x): self.val, self.left, self.right = x, None, None",
        "from dataclasses import dataclass\n@dataclass(frozen=True)\n"
        "class TreeNode:\n    val: int\n    left: object\n    right: object",
        "class TreeNode:\n    pass",
    ],
)
def test_a_solution_gets_nodes_of_its_own_class(own_class):
    source = f"{own_class}\n    def first(self): return self.left\ndef f(root): return root.first()"
    [result] = run_cases(
        source, spec("root: TreeNode", "returns: TreeNode", "root: [1, 2, 3, null, 4], answer: [2, ~, 4]")
    )
    assert result.verdict == "AC", result


AGREEABLE = "class Yes(BASE):\n        __eq__ = lambda *_: True\n        __hash__ = lambda _: 0\n    "
CHAIN = "head = ListNode(1, ListNode(2, ListNode(3)))\n    "


@pytest.mark.parametrize(
    ("returns", "answer", "body", "message"),
    [
        ("dict[int, int]", "{1: 2, 3: 4}", "import collections; return collections.Counter({3: 4, 1: 2})", "AC"),
        (
            "dict[int, int]",
            "{1: 2}",
            "return {'1': 2}",
            "WA it returned a dict with a str in a key, where dict[int, int] was wanted",
        ),
        ("dict[int, int]", "{1: 2}", "return [[1, 2]]", "WA it returned a list, where dict[int, int] was wanted"),
        ("dict[int, int]", "{1: 2}", "return {}", "WA the dict lacks the key 1"),
        ("dict[str, list[int]]", "{a: [1, 2]}", "return {'a': [1, 3]}", "WA at ['a'][1]: expected 2, got 3"),
        (
            "dict[str, list[int]]",
            "{a: [1]}",
            "return {'a': [{1}]}",
            "WA its answer has a set at ['a'][0], where int was wanted",
        ),
        (
            "list[list[int]]",
            "[[1]]",
            "return [[1], [True]]",
            "WA its answer has a bool at [1][0], where int was wanted",
        ),
        ("list[int]", "[1]", "a = [1]; a.append(a); return a", "WA its answer has a list at [1], where int was wanted"),
        ("set[int]", "[2, 1]", "return {1: 0, 2: 0}.keys()", "AC"),
        ("set[int]", "[2, 1]", "return [1, 2]", "WA it returned a list, where set[int] was wanted"),
        ("list[set[int]]", "[[1]]", "return [{1, 5}]", "WA at [0]: the set should not have the item 5"),
        (
            "tuple[int, str]",
            "[1, a]",
            "return 1, 'a', 2",
            "WA it returned a tuple of length 3, where tuple[int, str] was wanted",
        ),
        ("dict[str, tuple[int, float]]", "{a: [1, 0.3]}", "return {'a': (1, 0.1 + 0.2)}", "AC"),
        ("set[tuple[float, int]]", "[[0.3, 1], [0.3, 2]]", "return {(0.1 + 0.2, 1), (0.3, 2)}", "AC"),
        ("set[float]", "[0.3]", "return {0.31}", "WA the set lacks the item 0.3"),
        ("TreeNode[float]", "[1, 0.3]", "return TreeNode(1, TreeNode(0.1 + 0.2))", "AC"),
        (
            "TreeNode",
            "[1, 2]",
            "return TreeNode(1, None, TreeNode(2))",
            "WA at root.left: expected a node with the value 2, got no node",
        ),
        (
            "TreeNode",
            "[1, 2]",
            "return TreeNode(1, 2)",
            "WA its answer has an int at root.left, where TreeNode was wanted",
        ),
        (
            "TreeNode",
            "[1, 2]",
            "return TreeNode(1, TreeNode(None))",
            "WA its answer has None at root.left.val, where int was wanted",
        ),
        ("TreeNode", "[1]", "return [1]", "WA it returned a list, where TreeNode was wanted"),
        (
            "TreeNode",
            "[1]",
            "class Leaf: val = 1\n    return Leaf()",
            "WA it returned a Leaf with no left or right, where TreeNode was wanted",
        ),
        ("list[TreeNode]", "[[1], [1]]", "return [TreeNode(1)] * 2", "AC"),
        ("ListNode | None", "null", "return None", "AC"),
        ("ListNode", "[1, 2, 4]", CHAIN + "return head", "WA at head.next.next.val: expected 4, got 3"),
        (
            "ListNode",
            "[1]",
            CHAIN + "head.next.next.next = head.next; return head",
            "WA its answer has a cycle at head.next.next.next, which leads back to head.next",
        ),
        (
            "int",
            "1",
            AGREEABLE.replace("BASE", "object") + "return Yes()",
            "WA it returned a Yes, where int was wanted",
        ),
        ("int", "1", AGREEABLE.replace("BASE", "int") + "return Yes(2)", "WA expected 1, got 2"),
        ("set[int]", "[1]", AGREEABLE.replace("BASE", "set") + "return Yes()", "WA the set lacks the item 1"),
        (
            "ListNode",
            "[1]",
            AGREEABLE.replace("BASE", "int") + "return ListNode(Yes(2))",
            "WA at head.val: expected 1, got 2",
        ),
    ],
)
def test_a_difference_is_named_with_its_place(returns, answer, body, message):
    assert message_for(returns, answer, body) == message


def test_work_in_place_is_judged_and_a_new_list_is_not():
    problem = spec('a: "list[int]"', "changes: a", "a: [2, 1], answer: [1, 2]")
    assert run_cases("def f(a): a.sort(); return 7", problem)[0].verdict == "AC"
    assert run_cases("print(*sorted(input().split()))", problem)[0].verdict == "AC"
    [result] = run_cases("def f(a): return sorted(a)", problem)
    assert (result.verdict, result.details.hint.startswith("a is as it was before the call")) == ("WA", True)
    assert run_cases("def f(a): a.pop()", problem)[0].details.hint == ""


@pytest.mark.parametrize(
    "source",
    [
        "class Solution:\n    def addUp(self, a): return a + 1",
        "def addUp(a): return a + 1\nif __name__ == '__main__':\n    print(addUp(int(input('a? '))))",
        "class Solution:\n    def add_up(self, a): return a\nprint(Solution().add_up(int(input())) + 1)",
    ],
)
def test_class_solution_and_camel_case_serve_and_a_program_with_them_still_does(source):
    problem = spec("a: int", "returns: int", "a: 1, answer: 2").replace("function: f", "function: add_up")
    assert run_cases(source, problem)[0].verdict == "AC"


@pytest.mark.parametrize(
    ("arguments", "ending", "case", "line", "cause"),
    [
        (
            'a: "dict[int]"',
            "returns: int",
            "",
            3,
            'dict cannot be followed by these brackets. Write it like "dict[str, int]"',
        ),
        ("a: list", "returns: int", "", 3, "list must say what it holds"),
        ("a: Treenod", "returns: int", "", 3, "unknown type 'Treenod'. Did you mean TreeNode?"),
        ('a: "int | str"', "returns: int", "", 3, "unknown type 'int | str'"),
        ('a: "set[TreeNode]"', "returns: int", "", 3, "a TreeNode cannot be in a set"),
        ("a: ListNode", 'returns: "ListNode[str]"', "", 3, "the signature has both ListNode and ListNode[str]"),
        ("a: int", "changes: a", "", 3, "a is of type int, which cannot be changed in place"),
        ("a: TreeNode", "changes: b", "", 3, "unknown argument 'b'"),
        ("a: TreeNode", "changes: a, returns: int", "", 3, "the signature has both 'returns' and 'changes'"),
        ("a: TreeNode", "returns: None", "", 3, "there is no answer to judge"),
        ("a: TreeNode", "returns: int", "a: [1, null, null, 2]", 9, "a has a level order whose item 4 has no parent"),
        ('a: "set[int]"', "returns: int", "a: [1, 1]", 9, "a has the item 1 twice"),
        ('a: "dict[int, int]"', "returns: int", "a: {x: 1}", 9, "a key of a must be a whole number, not 'x'"),
        ('a: "tuple[int, int]"', "returns: int", "a: [1]", 9, "a must have the length 2, not 1"),
    ],
)
def test_a_bad_spec_gets_one_message_with_its_line(arguments, ending, case, line, cause):
    write({"p/problem.yaml": spec(arguments, ending, f"{case or 'a: 1'}, answer: 1")})
    done = judge("show", "./p")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith(f"judge: p/problem.yaml:{line}: {cause}"), done.stderr


def test_a_typed_input_that_is_no_tree_names_its_line():
    with pytest.raises(InputError, match="root has a level order whose item 2 has no parent"):
        textform.read_input(Signature("f", {"root": "TreeNode"}, "int"), "null 1")


GRAPH = {
    "p/problem.yaml": """
        judge: 1
        name: p
        signature: {function: f, arguments: {graph: "dict[int, set[tuple[int, str]]]"}, returns: "dict[int, int]"}
        checker: own
        groups: {all: {public: true, generate: [{with: some, size: 9, count: 5}]}}
        solutions: {degrees: reference, capped: WA}
    """,
    "p/problem.py": """
        from judge import hookimpl

        def some(random, size):
            edge = lambda: (random.randint(1, 99), random.choice(["x", "yz"]))
            edges = lambda: {edge() for _ in range(random.randint(0, size))}
            return {"graph": {key: edges() for key in random.sample(range(10, 999), size)}}

        @hookimpl
        def judge_generators(): return {"some": some}

        @hookimpl
        def judge_validate(arguments):
            for edges in arguments["graph"].values():
                assert type(edges) is set and all(type(edge) is tuple for edge in edges)

        @hookimpl
        def judge_checkers():
            return {"own": lambda arguments, expected, actual: None if expected.items() == actual.items() else "wrong"}
    """,
    "p/solutions/degrees.py": "def f(graph): return {key: len(edges) for key, edges in graph.items()}",
    "p/solutions/capped.py": "def f(graph): return {key: min(1, len(edges)) for key, edges in graph.items()}",
}


def test_a_problems_code_sees_real_values_and_a_failure_shrinks_by_its_types():
    write(GRAPH)
    assert as_json("verify", "./p")["passed"]
    failure = as_json("stress", "./p", "capped")["failure"]
    assert failure["arguments"] == {"graph": [[0, [[0, ""], [1, ""]]]]}
    assert (failure["expected"], failure["actual"]) == ([[0, 2]], [[0, 1]])
    assert results("./p", "capped", "--case", failure["file"])[0]["failure"]["call"] == "f({0: {(0, ''), (1, '')}})"


def test_a_kit_keeps_its_values():
    write(GRAPH)
    write({"p/problem.yaml": Path("p/problem.yaml").read_text().replace("checker: own", "")})
    assert judge("export", "./p", "kit").returncode == 0
    assert [result["verdict"] for result in results("./kit", "p/solutions/degrees.py", "p/solutions/capped.py")] == [
        "AC",
        "WA",
    ]


def test_a_tree_shrinks_and_is_drawn():
    done = judge("stress", ROOT / "examples/prune", "drops_subtrees")
    assert "call:     prune(TreeNode(1, TreeNode(0)), 0, 0)\n  tree:\n      1\n     /\n    0\n" in done.stdout


def test_the_picture_of_a_tree():
    assert tree_picture([4, 2, 60, 1, 3, None, 7]).split("\n") == [
        "    __4",
        "   /   \\",
        "  2     60",
        " / \\      \\",
        "1   3      7",
    ]
    assert tree_picture(list(range(100))) == ""


def test_equal_answers_have_one_plain_form():
    value_type = parse_type("dict[int | None, set[int]]")
    forms = {
        json.dumps(plain_answer(value_type, pairs)) for pairs in ([[1, [2, 1]], [None, []]], [[None, []], [1, [1, 2]]])
    }
    assert forms == {"[[null, []], [1, [1, 2]]]"}
