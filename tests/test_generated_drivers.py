"""A signature is all that C++, Java and JavaScript need: the judge makes the driver and the starter."""

import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from judge.execution.drivers.python import PythonCalls
from judge.execution.drivers.registry import driver_for
from tests.conftest import ROOT, as_json, judge, new_context, results, write
from tests.random_values import random_type, random_value
from tests.test_languages import needs

SUFFIXES = ["py", "cpp", "java", "js"]
STARTER_BODY = r"(raise NotImplementedError|throw [\w ]+)\(.*"


def spec(signature, cases, **keys):
    groups = {"all": {"public": True, "scoring": "each", "cases": cases}}
    keys = {"judge": 1, "name": "p", "signature": signature, "limits": {"time": 5}, **keys, "groups": groups}
    return {"p/problem.yaml": yaml.dump(keys, default_style=None, sort_keys=False, Dumper=QuotingDumper)}


class QuotingDumper(yaml.SafeDumper):
    pass


QuotingDumper.add_representer(str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, '"'))


def function(arguments, returns, cases, name="f", **keys):
    ending = {"changes": returns} if returns in arguments else {"returns": returns}
    listed = [dict(zip([*arguments, "answer"], case, strict=True)) for case in cases]
    return spec({"function": name, "arguments": arguments, **ending}, listed, **keys)


def judged(problem, name, source):
    needs(name.rpartition(".")[2])
    write(problem | {name: source})
    [result] = results("./p", name)
    return result


def starter(suffix):
    assert judge("new", "./p", f"mine.{suffix}").returncode == 0
    return Path(f"mine.{suffix}").read_text()


def filled_in(starter_text, suffix, bodies):
    ending = "" if suffix == "py" else ";"
    remaining = iter(bodies)
    return re.sub(
        STARTER_BODY, lambda _: (next(remaining) or ("pass" if suffix == "py" else "")) + ending, starter_text
    )


def run_natively(name):
    """Returns what it prints."""
    commands = {
        "py": f"{sys.executable} -S {name}",
        "cpp": f"g++ -std=gnu++17 {name} -o native && ./native",
        "java": f"javac -encoding UTF-8 -d classes {name} && java -cp classes Replay",
        "js": f"node {name}",
    }
    done = subprocess.run(commands[name.rpartition(".")[2]], shell=True, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:3000]
    return done.stdout


def echo_problem(seed, count):
    """A class with a method for each of some random types, which is to return its argument."""
    chance = random.Random(seed)
    types = {f"echo{number}": random_type(chance) for number in range(count)}
    methods = {name: {"arguments": {"value": written}, "returns": written} for name, written in types.items()}
    values = [(name, random_value(chance, written)) for name, written in types.items() for _ in range(6)]
    case = {"calls": [[name, value] for name, value in values], "answer": [value for _, value in values]}
    return spec({"class": "Echo", "methods": methods}, [case], checker="exact"), case["calls"]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("seed", [1, 2])
def test_random_values_of_random_types_come_back_from_each_driver(suffix, seed):
    needs(suffix)
    problem, _ = echo_problem(seed, 25)
    write(problem)
    result = judged(problem, f"echo.{suffix}", filled_in(starter(suffix), suffix, ["", *["return value"] * 25]))
    assert result["verdict"] == "AC", result["failure"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_calls_with_random_values_are_code_that_runs(suffix):
    needs(suffix)
    problem, calls = echo_problem(3, 20)
    write(problem)
    source = filled_in(starter(suffix), suffix, ["", *["return value"] * 20])
    with new_context() as context:
        definition = context.load("./p").definition
    writer = PythonCalls(definition.signature, [], set())
    if suffix != "py":
        driver = driver_for({"js": "javascript"}.get(suffix, suffix), definition.interface)
        writer = driver.call_writer(driver.read({f"echo.{suffix}": source.encode()}))
    write({f"echo.{suffix}": (source + writer._write_session({}, calls, "the end") + "\n").encode()})
    assert run_natively(f"echo.{suffix}")


HEIGHT = function({"root": "TreeNode"}, "int", [([], 0), ([1, None, 2, 3], 3), ([1, 2, 3], 2)], "tree_height")
CPP_HEIGHT = "{ return t ? 1 + max(NAME(t->left), NAME(t->right)) : 0; }"
JAVA_HEIGHT = "{ return t == null ? 0 : 1 + Math.max(NAME(t.left), NAME(t.right)); }"
STD = "#include <algorithm>\n#include <iostream>\n#include <memory>\n#include <vector>\nusing namespace std;\n"
HEIGHTS = {
    "bare.cpp": STD + "int tree_height(TreeNode* t) " + CPP_HEIGHT.replace("NAME", "tree_height"),
    "no_headers.cpp": "class Solution { public: long treeHeight(const TreeNode* t) "
    + CPP_HEIGHT.replace("NAME", "treeHeight")
    + " };",
    "own_smart_nodes.cpp": STD
    + "struct TreeNode { long val; shared_ptr<TreeNode> left, right; };\n"
    + "namespace hw { size_t treeHeight(shared_ptr<TreeNode> t) "
    + CPP_HEIGHT.replace("NAME", "treeHeight")
    + " }",
    "overloads_and_a_test_main.cpp": STD
    + """#define int long long
    struct TreeNode { int val; TreeNode *left, *right; TreeNode(int v) : val(v) {} };
    int tree_height(TreeNode* t, int above) {
        return t ? max(tree_height(t->left, above + 1), tree_height(t->right, above + 1)) : above; }
    int tree_height(TreeNode* t) { cout << "debugging" << endl; return tree_height(t, 0); }
    signed main() { cout << 3; }""",
    "a_default.cpp": STD
    + "int tree_height(TreeNode* t, int d = 0)"
    + " { return t ? max(tree_height(t->left, d + 1), tree_height(t->right, d + 1)) : d; }",
    "a_template.cpp": STD + "template <class N> int tree_height(N* t) " + CPP_HEIGHT.replace("NAME", "tree_height"),
    "program_with_a_helper_of_that_name.cpp": STD
    + """int tree_height(int n) { return n == 4 ? 3 : n * 2 / 3; }
    int main() { int n = 0; for (string word; cin >> word;) n++; cout << tree_height(n); }""",
    "Plain.java": "class Solution { public int treeHeight(TreeNode t) "
    + JAVA_HEIGHT.replace("NAME", "treeHeight")
    + " }",
    "OwnNodes.java": "package hw;\npublic class Trees { static class TreeNode { Long val; TreeNode left, right; }\n"
    + "private static long tree_height(TreeNode t) "
    + JAVA_HEIGHT.replace("NAME", "tree_height")
    + "\npublic static void main(String[] a) { System.out.println(3); } }",
    "Records.java": "record TreeNode(int val, TreeNode left, TreeNode right) {}\n"
    + "class A { Integer treeHeight(TreeNode t) { System.out.println(new ArrayList<>());"
    + " return h(t); } int h(TreeNode t) "
    + JAVA_HEIGHT.replace("NAME", "h").replace("t)", "t())")
    + " }",
    "Program.java": """class Main { static int treeHeight(int n) { return n == 4 ? 3 : n * 2 / 3; }
    public static void main(String[] a) {
        System.out.println(treeHeight((int) new java.util.Scanner(System.in).tokens().count())); } }""",
    "arrow.js": "const treeHeight = t => t ? 1 + Math.max(treeHeight(t.left), treeHeight(t.right)) : 0; console.log(1)",
    "module.mjs": "export function tree_height(t)"
    " { return t ? 1 + Math.max(tree_height(t.left), tree_height(t.right)) : 0 }",
}


@pytest.mark.parametrize("name", HEIGHTS)
def test_a_function_is_called_in_any_usual_form(name):
    needs(name.rpartition(".")[2].replace("mjs", "js"))
    write(HEIGHT | {name: HEIGHTS[name]})
    [result] = results("./p", name)
    assert result["verdict"] == "AC", result["failure"]


def test_a_class_may_be_in_several_files():
    needs("cpp")
    files = {
        "Stack.h": "#include <vector>\nclass Stack { std::vector<int> v; public: void push(int); int delete_(); };",
        "Stack.cpp": '#include "Stack.h"\nvoid Stack::push(int x) { v.push_back(x); }\n'
        "int Stack::delete_() { int x = v.back(); v.pop_back(); return x; }",
        "main.cpp": '#include "Stack.h"\nint main() { Stack().gone(); }',
    }
    generic = "#include <vector>\ntemplate <typename T> struct Stack { std::vector<T> v;\n"
    generic += "void push(const T& x) { v.push_back(x); } T delete_() { T x = v.back(); v.pop_back(); return x; } };"
    methods = {"push": {"arguments": {"x": "int"}}, "delete": {"returns": "int"}}
    write(
        spec(
            {"class": "Stack", "methods": methods},
            [{"calls": [{"push": 1}, {"push": [2]}, {"delete": [], "answer": 2}]}],
        )
    )
    write(files, "mine")
    write({"generic.cpp": generic})
    assert [result["failure"] for result in results("./p", "mine", "generic.cpp")] == [None, None]


COUNT = function(
    {"words": "list[str]", "extra": "list[list[int]]"}, "dict[int, set[str]]", [(["a", "b"], [[1]], {1: ["a", "b"]})]
)
OTHER_TYPES = {
    "a.cpp": "unordered_map<short, unordered_set<char>> f(deque<char> w, vector<list<unsigned>>& e)"
    " { return {{e[0].front(), {w[1], w[0]}}}; }",
    "A.java": "class A { TreeMap<Integer, HashSet<Character>> f(char[] w, List<int[]> e)"
    " { return new TreeMap<>(Map.of(e.get(0)[0], new HashSet<>(List.of(w[1], w[0])))); } }",
    "a.js": "function f(w, e) { return {[e[0][0]]: new Set(w)}; }",
}


@pytest.mark.parametrize("name", OTHER_TYPES)
def test_other_containers_and_widths_serve(name):
    assert judged(COUNT, name, OTHER_TYPES[name])["failure"] is None


@pytest.mark.parametrize(
    ("name", "source", "message", "lines"),
    [
        (
            "a.cpp",
            '#include <string>\n\nstd::string tree_height(TreeNode* t) { return ""; }\nint main() {}',
            "a.cpp:3: tree_height does not fit the signature",
            ["wanted: long long tree_height(TreeNode* root)", "yours:  std::string tree_height(TreeNode* t)"],
        ),
        (
            "a.cpp",
            "class Solution {\n  int treeHeight(TreeNode* t) { return 0; }\n};",
            "a.cpp:2: treeHeight does not fit the signature",
            ["wanted: long long tree_height(TreeNode* root)", "yours:  int treeHeight(TreeNode* t)", "It is private"],
        ),
        (
            "a.cpp",
            "int tree_heigth(TreeNode* t) { return 0; }",
            "there is no function called tree_height",
            ["wanted: long long", "yours:  int tree_heigth(TreeNode* t)", "Is tree_heigth meant to be tree_height?"],
        ),
        (
            "A.java",
            "class A {\n  static int treeHeight(int[] levels) { return 0; }\n}",
            "A.java:2: treeHeight does not fit the signature",
            ["wanted: long treeHeight(TreeNode root)", "yours:  static int treeHeight(int[] levels)"],
        ),
        (
            "a.js",
            "function height(t) {}",
            "there is no function called treeHeight",
            ["wanted: function treeHeight(root)"],
        ),
        ("a.cpp", "int tree_height(TreeNode* t) {\n  return oops;\n}", "a.cpp:2:10: error: ", ["a.cpp: In function"]),
    ],
)
def test_a_mismatch_shows_both_declarations(name, source, message, lines):
    result = judged(HEIGHT, name, source)
    failure = result["failure"]
    assert (result["verdict"], failure["message"][: len(message)]) == ("CE", message)
    assert [shown[: len(line)] for shown, line in zip(failure["traceback"].split("\n"), lines, strict=False)] == lines
    assert "judge_" not in json.dumps(failure)


@pytest.mark.parametrize(
    ("name", "old", "new", "message", "wanted"),
    [
        (
            "linked.cpp",
            "void put(int key, int value)",
            "void put(int key, int value, int more)",
            "put does not fit",
            "void put(",
        ),
        ("linked.cpp", "int get(", "int fetch(", "class LRUCache has no method called get", "long long get("),
        (
            "Linked.java",
            "LRUCache(int capacity)",
            "LRUCache(int capacity, int b)",
            "the constructor of LRUCache",
            "LRUCache(long",
        ),
    ],
)
def test_a_mismatch_in_a_class_names_the_method(name, old, new, message, wanted):
    needs(name.rpartition(".")[2])
    write({name: (ROOT / "examples/lru/solutions" / name).read_text().replace(old, new)})
    failure = results(ROOT / "examples/lru", name, "--group", "examples")[0]["failure"]
    assert (message in failure["message"], failure["traceback"].startswith(f"wanted: {wanted}")) == (True, True), (
        failure
    )


IN_PLACE = function({"numbers": "list[int]"}, "numbers", [([1, 2], [1, 2, 0])])


@pytest.mark.parametrize(
    ("suffix", "body"),
    [
        ("py", "numbers.append(0)"),
        ("cpp", "numbers.push_back(0)"),
        ("java", "numbers.add(0L)"),
        ("js", "numbers.push(0)"),
    ],
)
def test_work_in_place(suffix, body):
    needs(suffix)
    write(IN_PLACE)
    assert judged(IN_PLACE, f"a.{suffix}", filled_in(starter(suffix), suffix, [body]))["failure"] is None


def test_a_copy_cannot_be_changed_in_place():
    failure = judged(IN_PLACE, "a.cpp", "#include <vector>\nvoid f(std::vector<int> v) { v.push_back(0); }")["failure"]
    assert "numbers must be a reference" in failure["traceback"]


@pytest.mark.parametrize(
    ("name", "source", "size"),
    [
        ("a.cpp", "int f(int n) { return 1; }", "the integer 10000000000000000"),
        ("A.java", "class A { int f(int n) { return 1; } }", "the integer 10000000000000000"),
        ("a.js", "function f(n) { return 1; }", "an integer of more than 53 bits"),
    ],
)
def test_an_input_is_never_cut_to_fit(name, source, size):
    result = judged(function({"n": "int"}, "int", [(5, 1), (10**16, 1)]), name, source)
    assert [case["verdict"] for case in result["cases"]] == ["AC", "WA"]
    assert result["failure"]["message"].startswith(f"the input has {size}, which")


SAME_TREE = function({"root": "TreeNode"}, "TreeNode", [([1, 2, 3], [1, 2, 3]), ([2, 1], [2, 1])])
SPOIL = "if (root.val == 1) root.right.left = root.left; else root.left.right = root; return root"
SPOIL_IN_PYTHON = "if root.val == 1: root.right.left = root.left\n    else: root.left.right = root\n    return root"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_shared_node_and_a_cycle_are_named(suffix):
    needs(suffix)
    write(SAME_TREE)
    body = {"cpp": SPOIL.replace(".", "->"), "py": SPOIL_IN_PYTHON}.get(suffix, SPOIL)
    result = judged(SAME_TREE, f"a.{suffix}", filled_in(starter(suffix), suffix, [body]))
    assert [(case["verdict"], case["message"]) for case in result["cases"]] == [
        ("WA", "its answer has a shared node at root.right.left, which is also at root.left"),
        ("WA", "its answer has a cycle at root.left.right, which leads back to root"),
    ]


REVERSE = {
    "a.py": "def f(head):\n    done = None\n    while head:\n"
    "        head.next, done, head = done, head, head.next\n    return done",
    "a.cpp": "ListNode* f(ListNode* h, ListNode* done = nullptr)"
    " { return h ? f(h->next, new ListNode(h->val, done)) : done; }",
    "A.java": "class A { ListNode f(ListNode h) { ListNode d = null;"
    " for (; h != null; h = h.next) d = new ListNode(h.val, d); return d; } }",
    "a.js": "function f(h) { let done = null; for (; h; h = h.next) done = {val: h.val, next: done}; return done; }",
}


@pytest.mark.parametrize("name", REVERSE)
def test_a_chain_of_100_000_nodes(name):
    numbers = list(range(100_000))
    case = json.dumps({"head": numbers, "answer": numbers[::-1]})
    text = "judge: 1\nname: p\nlimits: {time: 5s}\n"
    text += "signature: {function: f, arguments: {head: ListNode}, returns: ListNode}\n"
    assert (
        judged({"p/problem.yaml": f"{text}groups: {{all: {{cases: [{case}]}}}}"}, name, REVERSE[name])["failure"]
        is None
    )


@pytest.mark.parametrize("name", ["stale.py", "stale.cpp", "Stale.java"])
def test_a_planted_bug_shrinks_to_five_calls_that_can_be_pasted(name):
    needs(name.rpartition(".")[2])
    shutil.copy(ROOT / "examples/lru/solutions" / name, name)
    failure = as_json("stress", ROOT / "examples/lru", name, "--cells", 60)["failure"]
    assert len(failure["arguments"]["calls"]) == 5
    shown = results(ROOT / "examples/lru", name, "--case", failure["file"])[0]["failure"]
    assert f"should be {shown['expected']}" in shown["call"]
    write({name: Path(name).read_text() + shown["call"] + "\n"})
    assert run_natively(name).split()[-1] == shown["actual"] != shown["expected"]


@pytest.mark.parametrize(
    ("name", "old", "new", "place"),
    [
        ("linked.cpp", "return -1;", "return *(volatile int*) 0;", 'linked.cpp", line 12'),
        ("Linked.java", "if (entry == null) return -1;", "", 'Linked.java", line 23'),
        ("dictionary.py", ".get(key, -1)", "[key]", 'dictionary.py", line 9'),
    ],
)
def test_a_crash_shows_the_calls_up_to_it(name, old, new, place):
    needs(name.rpartition(".")[2])
    write({name: (ROOT / "examples/lru/solutions" / name).read_text().replace(old, new)})
    [result] = results(ROOT / "examples/lru", name, "--group", "examples")
    assert (result["verdict"], place in result["failure"]["traceback"]) == ("RTE", True), result["failure"]
    assert result["failure"]["call"].count("obj.") == 4
    assert "Judge" not in json.dumps(result["failure"])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_starter_states_the_rules_and_needs_only_its_body(suffix):
    needs(suffix)
    shutil.copytree(ROOT / "examples/lru", "p")
    text = starter(suffix)
    rule = {"py": "collections.OrderedDict", "cpp": "std::list", "java": "java.util.LinkedHashMap", "js": ""}[suffix]
    assert rule in text.split("\n")[0]
    [result] = results("./p", f"mine.{suffix}", "--group", "examples")
    assert (result["verdict"], "write your solution here" in result["failure"]["message"]) == ("RTE", True)


@pytest.mark.parametrize("problem", ["landmines", "minesweeper", ROOT / "examples/prune"])
def test_a_python_starter_runs_without_the_judge(problem):
    judge("new", problem, "mine.py")
    assert run_natively("mine.py") == ""


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.cpp", "int num_clear(const vector<string>& layout) { return 1; }"),
        ("a.cpp", 'struct LandMines { string numClear(vector<string> layout) { return "1"; } };'),
        ("A.java", "class Solution { long numClear(List<String> layout) { return 1; } }"),
    ],
)
def test_a_problems_own_driver_and_the_generated_one_both_serve(name, source):
    needs(name.rpartition(".")[2])
    write({name: source})
    assert results("landmines", name, "--case", "examples/1")[0]["failure"] is None


def test_a_failing_whole_program_is_shown_as_one():
    source = STD + "int f(int n) { return n; }\nint main() { int n; cin >> n; cout << f(n) + 1; }"
    failure = judged(function({"n": "int"}, "int", [(5, 7)]), "a.cpp", source)["failure"]
    assert failure["message"] == "expected 7, got 6"
    assert failure["hint"] == "It ran as a whole program. Called by the judge, it fails too: expected 7, got 5."


def test_a_setters_flags_do_not_break_the_driver():
    flags = "-O1 -std=c++11 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror"
    problem = function({"n": "list[int]"}, "n", [([5], [])], languages={"cpp": {"flags": flags}})
    source = "#include <vector>\nvoid f(std::vector<int>& n) { n.clear(); }\nint main() {}\n"
    assert judged(problem, "a.cpp", source)["failure"] is None


@pytest.mark.parametrize(
    ("name", "source", "value"),
    [
        ("a.cpp", "long f(TreeNode* t) { return t->val; }", 10**12),
        ("a.cpp", "int f(TreeNode* t) { return max(t->val, 0); }", 7),
        ("A.java", "class A { long f(TreeNode t) { return t.val; } }", 10**12),
        ("A.java", "class A { int f(TreeNode t) { return t.val; } }", 7),
        ("A.java", "class A { long f(TreeNode t) { Map<Integer, Long> m = Map.of(7, 7L); return m.get(t.val); } }", 7),
    ],
)
def test_supplied_nodes_are_as_wide_as_the_solution_allows(name, source, value):
    assert judged(function({"root": "TreeNode"}, "int", [([value], value)]), name, source)["failure"] is None


def test_a_node_class_may_be_a_template():
    source = "template <class T> struct TreeNode { T val; TreeNode *left, *right; };\n"
    source += "template <class T> int tree_height(TreeNode<T>* t) " + CPP_HEIGHT.replace("NAME", "tree_height")
    result = judged(HEIGHT, "a.cpp", STD + source)
    assert result["verdict"] == "AC", result["failure"]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.cpp", "struct TreeNode { int data; TreeNode *left, *right; };\nint tree_height(TreeNode* t) { return 0; }"),
        (
            "A.java",
            "class TreeNode { int data; TreeNode left, right; }\nclass A { int treeHeight(TreeNode t) { return 0; } }",
        ),
    ],
    ids=["cpp", "java"],
)
def test_a_node_class_with_other_fields_is_told_which_it_needs(name, source):
    result = judged(HEIGHT, name, source)
    assert "must have the public fields val, left and right" in result["failure"]["traceback"]


def test_javac_quotes_the_line_as_the_student_wrote_it():
    failure = judged(HEIGHT, "A.java", "class A { int treeHeight(TreeNode t) { return 0 } }")["failure"]
    assert failure["traceback"].split("\n")[1:3] == [
        "class A { int treeHeight(TreeNode t) { return 0 } }",
        " " * 47 + "^",
    ]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "class Box:\n    @property\n    def top(self): return 5\n"),
        ("a.cpp", "#include <optional>\nstruct Box { std::optional<int> top() { return 5; } };\n"),
    ],
    ids=["property", "optional"],
)
def test_pasted_calls_print_the_wrong_answer(name, source):
    signature = {"class": "Box", "methods": {"top": {"returns": "int | None"}}}
    failure = judged(spec(signature, [{"calls": [{"top": [], "answer": 2}]}]), name, source)["failure"]
    write({name: source + failure["call"] + "\n"})
    assert run_natively(name) == "5\n"


def test_show_says_what_is_changed_in_place():
    write(IN_PLACE)
    assert "changes numbers in place" in judge("show", "./p").stdout
