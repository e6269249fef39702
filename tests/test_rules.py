"""A spec's `forbid`. In the tables, a line that must be accused ends in GUILTY; a program with none is innocent."""

from pathlib import Path

import pytest

from judge.judging.rules import first_violation
from judge.model.errors import InputError
from judge.specs.forbid import read_forbid
from judge.specs.nodes import parse
from tests.conftest import ROOT, judge, results, run_case, write
from tests.test_languages import needs

GUILTY = "«"
SUFFIXES = {"python": "py", "pypy": "py", "c": "c", "cpp": "cpp", "java": "java"}
OWN_SORT = "class Box:\n def sort(self): pass\n"

PYTHON = {
    "sorted": [
        "x = 1\nprint(sorted([x]))«",
        "import builtins\nbuiltins.sorted([])«",
        "from builtins import sorted as s«",
        "s = sorted«\ns([])",
        "max([[]], key=sorted)«",
        "getattr(__builtins__, 'sorted')«",
        "print(f'{sorted([])}')«",
        "def f(sorted): return sorted\ndef g(a): return sorted(a)«",
        "def f(a, sorted=sorted):«\n return sorted(a)",
        "sorted = sorted([])«",
        "class A:\n def sorted(self): pass\n def f(self): return sorted([])«",
        "[1 for sorted in []]\nsorted([])«",
        "[sorted for sorted in sorted([])]«",
        "def f():\n sorted = 1\n def g():\n  global sorted\n  return sorted([])«",
        "# sorted([])\n'''sorted([])'''\nx = f'sorted({1})'",
        "def f(a): return sorted(a)\ndef sorted(a): return a",
        "def f():\n sorted = True\n return lambda: sorted",
        "def f():\n global sorted\n sorted = 1\nf()\nprint(sorted)",
        "def f():\n sorted = 0\n def g():\n  nonlocal sorted\n  sorted += 1\n  return sorted",
        "for i in range(2):\n if i: print(sorted)\n sorted = i",
        "a, *sorted = 1, 2\nprint(sorted)",
        "with open(0) as sorted: print(sorted)",
        "try: pass\nexcept Exception as sorted: print(sorted)",
        "match 1:\n case sorted: print(sorted)",
        "[(sorted := i) for i in [1]]\nprint(sorted)",
        "f(sorted=True).sorted",
        "[].sort()",
        {"a.py": "from b import f", "b.py": "def f(a):\n return sorted(a)«"},
        {"a.py": "from b import *\nsorted([])", "b.py": "from c import *", "c.py": "def sorted(a): pass"},
        {"a.py": "def f(a): pass", "test_a.py": "sorted([])", "notes.txt": "sorted([])", "old.py": "sorted(("},
        {"a.py": "import test_b", "test_b.py": "sorted([])«"},
        {"a.txt": "sorted([])«"},
    ],
    "pow, sum, copy": [
        "from math import *\npow(1, 2)",
        "from math import *\nsum([])«",
        "import numpy\nnumpy.sum([].copy())",
    ],
    "dict": [
        "def f(a: dict[str, int]) -> dict:\n b: dict = a",
        "from typing import Dict\ndef f(a: Dict): return a.get(1)",
        "def f(a: dict): return a.get(1)",
        "def f(a: dict):\n return dict(a)«",
        "class A(dict): pass«",
    ],
    "heapq": [
        "import os, heapq as h«",
        "def f():\n from heapq import heappush«",
        "from heapq import *«",
        "import _heapq«",
        "h = __import__('heapq')«",
        "from importlib import import_module as load\nload('heapq')«",
        "heapq = []\nheapq.append('import heapq')",
        {"a.py": "import heapq\nheapq.heappush([], 1)", "heapq.py": "def heappush(a, b): pass"},
        {"a.py": "from . import heapq\nfrom .heapq import x\nfrom mine import heapq", "heapq.py": "x = 1"},
        {"heapq.py": "import heapq«"},
    ],
    "xml": ["import xml.dom.minidom«", "from xml.dom import minidom«", "import xmlrpc"],
    "os.path": ["from os import path«", "import os\nos.path.join('a')«", "import os\nos.getcwd()"],
    "collections.OrderedDict": [
        "import collections as c\nc.OrderedDict()«",
        "from collections import (\n deque,\n OrderedDict as O,«\n)",
        "from collections import *\nOrderedDict()«",
        "import collections\nc = collections\nd, e = c, 1\nd.OrderedDict()«",
        "import collections.abc\ncollections.OrderedDict.fromkeys([])«",
        "import collections\nclass A:\n def f(self): self.c = collections\n def g(self): self.c.OrderedDict()«",
        "__import__('collections').OrderedDict()«",
        "import importlib\nimportlib.import_module('collections').OrderedDict()«",
        "import collections\ngetattr(collections, 'OrderedDict')()«",
        "import collections\ndef f(a: collections.OrderedDict): pass«",
        "from typing import OrderedDict«",
        {"a.py": "from b import c\nc.OrderedDict()«", "b.py": "import collections as c"},
        {"a.py": "from b import *\nOrderedDict()«", "b.py": "from collections import *"},
        "from collections import *\nclass OrderedDict: pass\nOrderedDict(deque())",
        "import collections\ndef f(collections): return collections.OrderedDict",
    ],
    "deque": ["from collections import deque«", "class deque: pass\ndeque()", "deque = []\ndeque.pop()"],
    "list.sort": [
        "def f(a):\n a.sort()«",
        "list.sort([])«",
        "def f(a):\n s = a.sort«",
        "def f(a):\n getattr(a, 'sort')()«",
        "def sort(a):\n a.sort()«",
        "class Solution:\n def sort(self, a):\n  a.sort()«",
        "class A(list):\n def f(self): self.sort()«",
        "class A(list):\n def sort(self): super().sort()«",
        "class A:\n def __init__(self): self.a = []\n def sort(self): self.a.sort()«",
        OWN_SORT + "def f(a: list[int]): a.sort()«",
        OWN_SORT + "a = input().split()\na = a[1:]\na.sort()«",
        OWN_SORT + " def f(self): self.sort()\nBox().sort()\nb = Box()\nb.sort()\nBox.sort(b)",
        OWN_SORT + "def f(boxes):\n for box in boxes: box.sort()",
        OWN_SORT + "a = []\na = Box()\na.sort()",
        "class A:\n def sort(self, low=0, *, key=None): self.left.sort(1, key=2)",
        "parser.add_argument('--sort')\nprint(parser.parse_args().sort)",
        "import numpy\nnumpy.sort([])\nsorted([])",
        {"a.py": "import b\nb.sort([])", "b.py": "def sort(a): pass"},
    ],
    "list.pop": ["a = [1]\na.pop()«", "a = {1: 2}\na.pop(1)", "def f(a): a.pop()"],
    "list.index, str.index, tuple.index, deque.index": ["def f(a): a.index(1)«"],
    "str.split": ["input().split()«", "import re\nre.split('a', 'b')\nre.compile('a').split('b')"],
    ".sort": ["(a\n .sort())«", "[].sort()«", OWN_SORT + "Box().sort()", "def sort(a): pass\nsort([])"],
    ".join": ["' '.join([])«", "import os\nos.path.join('a')"],
    "sort": ["[].sort()«", "import numpy as np\nnp.sort([])«", "from numpy import *\nsort([])«", "sorted([])"],
}

C = {
    "qsort": [
        "int main() {\n qsort(a, n, 4, f);«\n}",
        "void (*p)() = qsort;«",
        "#define SORT(a) \\\n qsort(a, /* all */ n, 4, f)«\nint main() { SORT(a); }",
        "#define Q qsort«\n#define R Q\nint main() { R(a, n, 4, f); }",
        "void f(int qsort);\nvoid g() { int qsort; }\nint main() { qsort(a, n, 4, f); }«",
        "struct s { int qsort; };\nint main() { qsort(a, n, 4, f); }«",
        "#ifdef ONLINE_JUDGE\nint main() { qsort(a, n, 4, f); }«\n#endif",
        "#if 0\n#elif __STDC_VERSION__ > 1\nint main() { qsort(a, n, 4, f); }«\n#endif",
        '// qsort(a) \\\n qsort(a)\n/* qsort(a) */ char c = \'"\', *s = "qsort(\\"a)";',
        "void qsort(int *a, int n) { qsort(a, n - 1); }",
        "int main() { int class, *qsort = 0; s.qsort(1); return *qsort; }",
        "#define qsort mine\nint main() { qsort(a); }",
        "#define UNUSED(a) qsort(a)\n#define CALL(qsort) qsort()\nint main() { CALL(f); }",
        "#if 0\n#if 1\nqsort(a);\n#endif\n#endif",
        "#ifdef LOCAL\nqsort(a);\n#endif\n#ifndef ONLINE_JUDGE\nqsort(a);\n#endif",
        "int main() { goto qsort; qsort: return 0; }",
        {"a.c": '#include "b.h"', "b.h": "void f() { qsort(a, n, 4, g); }«"},
        {"a.c": "int main() { qsort(a, 1); }", "b.c": "void qsort(int *a, int n) {}"},
    ],
    "string.h": ["# include <string.h>«", '#include "string.h"«', "int n = strlen(s);«", "int strlen(char *s) {}"],
    "<string.h>": ["// #include <string.h>\n#include <strings.h>", {"a.c": '#include "string.h"', "string.h": ""}],
}

CPP = {
    "std::sort": [
        "void f() { std::sort(a, b); }«",
        "void f() { ::std :: /* */ sort(a, b); }«",
        "void f() { sort(a, b); }«",
        "using std::sort;«",
        "namespace s = std;\nvoid f() { s::sort(a, b); }«",
        "#define S std\nvoid f() { S::sort(a, b); }«",
        "void f() { std::ranges::sort(a); }«",
        "namespace r = std::ranges;\nvoid f() { r::sort(a); }«",
        "using namespace std;\nvoid f() { ranges::sort(a); }«",
        "#define SORT(v) sort(v.begin(), v.end())«\nvoid f() { SORT(a); }",
        "#define rep(i, n) for (int i = 0; i < n; i++)\nvoid f() { rep(i, 3) sort(a[i], b[i]); }«",
        "void sort(int *a, int *b) {\n std::sort(a, b);«\n}",
        "void sort(vector<int>& v) {\n sort(v.begin(), v.end());«\n}",
        "struct A { void sort(); };\nvoid f() { sort(a, b); }«",
        "void f() { bool sort = true; }\nvoid g() { sort(a, b); }«",
        "int n = 1'000;\nvoid f() { if (n) return sort(a, b); }«",
        'auto s = R"x(std::sort(a, b) )" sort(a, b))x";',
        "template <class T> void sort(T a, T b, int depth = 0) { sort(a, b); sort<T>(a, b, 1); ::sort(a, b); }",
        "#define all(v) v.begin(), v.end()\nvoid sort(It a, It b) {}\nvoid f() { sort(all(v)); }",
        "void sort(int n, int m = 0);\nvoid sort(int n, int m) {}\nvoid f() { sort(1); }",
        "struct A { void f() { sort(1); } void sort(int); void g(); };\nvoid A::g() { sort(2); }",
        "struct A { void sort(); };\nstruct B : A { void f() { sort(); A::sort(); } };",
        "namespace my { void sort(int *a) {} }\nvoid f() { my::sort(a); using namespace my; sort(a); }",
        "void f() { auto sort = [&](auto& sort) { sort(sort); }; sort(sort); }",
        "void f() { function<void(int)> sort = [&](int n) { sort(n - 1); }; }",
        "void f() { a.sort(); p->sort(); stable_sort(a, b); Box<int>::sort(a); }",
    ],
    "std::list": [
        "list<int> a;«",
        "typedef std::list<int> L;«",
        "template <class T> using L = list<T>;«",
        "unordered_map<int, list<int>::iterator> places;«",
        "class A : public list<int> {};«",
        "auto f() -> std::list<int>;«",
        "std::pmr::list<int> a;«",
        "void f(int list) {}\nvoid g() { list<int> a; }«",
        "struct list {};\nstd::list<int> a;«",
        "#include <list>\nvoid f(vector<int>& list) { list.push_back(list[0] < 1); }",
        "void f() { vector<int> a, list(3); for (int x : list) {} }",
        "void f() { for (auto& list : a) list.clear(); auto [b, list] = p; g(list); }",
        "template <class T> struct list { list(); ~list(); list* next; };\nlist<int> a;",
        "struct A { int* list; A() : list(0) {} };\nA a = {.list = 0};",
        "template <class list> void f(list a) { list b; }",
        "enum Kind { list };\nKind k = list;",
        "using list = vector<int>;\nlist a;",
    ],
    "std::count, std::max": [
        "void f() { vector<int> v(max(a, b)); }«",
        "#define rep(i, n) for (int i = 0; i < n; i++)\nvoid f() { rep(count, 3) total += count; }",
        "#define rep(i, n) for (int i = 0; i < n; i++)\nvoid f() { rep(i, 3) { int a, count = 0; count++; } }",
        "#define FAST cin.tie(0);\nvoid f() { FAST vector<int> count(3); count[0]++; }",
        "#define int long long\n#define ll long long\nvoid f() { unsigned ll max = 0; max++; }",
        "void f() { auto g = [count = 0]() { return count; }; numeric_limits<int>::max(); }",
        "void f() { if (int max = g(); max < 3) h(max); try {} catch (int count) { h(count); } }",
    ],
    "qsort": ["void f() { std::qsort(a); }«", "void f() { if (a) ::qsort(a); }«", "void f() { return ::qsort(a); }«"],
    "std::qsort": ["void f() { qsort(a); }«"],
    "__gnu_pbds::tree": ["using namespace __gnu_pbds;\ntree<int> a;«", "struct tree {};\ntree a;"],
    "algorithm": [
        "#include <algorithm>«",
        "#include <bits/stdc++.h>\nvoid f() { std::reverse(a, b); }«",
        "#include <bits/stdc++.h>\nint f(int count) { return std::max(count, s.find(1)); }",
    ],
    "<stdlib.h>": ["#include <cstdlib>«"],
    ".sort": [
        "void f() { a.sort(); }«",
        "void f() { p->template sort<int>(); }«",
        "struct A { list<int> items; void sort() { items.sort(); } };«",
        "struct A { void sort(int n) { get().sort(); } };«",
        "struct A { void sort(); };\nvoid f(A a, unique_ptr<A> p, vector<A> v) { a.sort(); p->sort(); v[0].sort(); }",
        "struct A { void sort(); };\nvoid f(vector<A>::reference a) { a.sort(); }",
        "void f() { std::sort(a, b); options.sort = true; }",
    ],
    "std::list::sort": [
        "typedef list<int> L;\nvoid f(L& a) { a.sort(); }«",
        "void f(forward_list<int> a) { a.sort(); }",
    ],
}


def in_method(statements, top="", members=""):
    return f"{top}\nclass Main {{\n{members}\nvoid f() {{\n{statements}\n}}\n}}"


JAVA = {
    "java.util.LinkedHashMap": [
        "import java.util.LinkedHashMap;«\nclass A {}",
        in_method("var a = new LinkedHashMap<>();«"),
        in_method("List<LinkedHashMap<A, B>[]> a;«", "import java.util.*;"),
        in_method("g(LinkedHashMap::new);«"),
        in_method("g(java.util.LinkedHashMap.class);«"),
        "class A extends LinkedHashMap<K, V> {}«",
        "class LinkedHashMap extends java.util.LinkedHashMap<K, V> {}«",
        in_method('String s = "new LinkedHashMap()"; // LinkedHashMap', "import java.util.*;"),
        in_method("new LinkedHashMap();", "import java.util.*;", "static class LinkedHashMap {}"),
        in_method("new LinkedHashMap();", "import other.LinkedHashMap;"),
        in_method("int LinkedHashMap = 1; g(LinkedHashMap);", "import java.util.*;"),
        {"A.java": in_method("new LinkedHashMap();", "import java.util.*;"), "B.java": "class LinkedHashMap {}"},
        {"A.java": "class A {}", "ATest.java": in_method("new LinkedHashMap();")},
    ],
    "String.startsWith": [
        in_method(body, members=f"{fields} boolean startsWith(String s) {{ return false; }}")
        for fields, body in [
            ("List<String> w;", "w.get(0).startsWith(p);«"),
            ("String[] w;", "this.w[0].trim().startsWith(p);«"),
            ("Map<String, A> w;", "w.keySet().stream().anyMatch(k -> k.startsWith(p));«"),
            ("String word() { return null; }", "word().startsWith(p);«"),
            ("", "((String) o).startsWith(p);«"),
            ("Map<String, A> w;", "w.get(p).startsWith(p); w.values().forEach(k -> k.startsWith(p));"),
            ("List<java.nio.file.Path> w;", "w.get(0).startsWith(p);"),
            ("List<String> w;", "List<A> w = null; w.get(0).startsWith(p);"),
        ]
    ],
    "java.util.List.sort": [
        in_method("var c = new ArrayList<>(a); c.subList(0, 1).sort(null);«"),
        in_method("Box b = null; b.subList().sort(null);", members="class Box { Box subList() {} void sort(A a) {} }"),
    ],
    "LinkedList": [
        in_method("new java.util.LinkedList<>();«"),
        {"A.java": "import my.LinkedList;\nclass A { LinkedList a; }", "B.java": "package my; class LinkedList {}"},
    ],
    "java.util.Arrays.sort": [
        in_method("Arrays.sort(a);«", "import java.util.Arrays;"),
        in_method("java.util.Arrays.sort(a);«", members="void sort(int[] a) {}"),
        in_method("g(Arrays::sort);«"),
        in_method("", "import static java.util.Arrays.sort;«"),
        in_method("sort(a);«", "import static java.util.Arrays.*;"),
        in_method("sort(a);", "import static java.util.Arrays.*;", "void sort(int[] a) {}"),
        in_method("Arrays.fill(a, 0); Collections.sort(b); b.sort(null);"),
        in_method("Arrays.sort(a);", members="static class Arrays { static void sort(int[] a) {} }"),
    ],
    "Collections.sort": [in_method("Collections.<A>sort(a);«"), in_method("java.util.Collections\n.sort(a);«")],
    "java.lang.Math.pow, Math.PI, StringBuilder": [
        in_method("Math.pow(1, 2);«", "import java.io.*;"),
        in_method("double a = Math.PI;«"),
        in_method("double a = PI;«", "import static java.lang.Math.*;"),
        in_method("new StringBuilder();«"),
        in_method("double PI = 3; g(Math.abs(PI));", "import static java.lang.Math.*;"),
    ],
    "java.util.stream.*": [
        "import java.util.stream.*;«",
        "import static java.util.stream.Collectors.toList;«",
        in_method("java.util.stream.IntStream.range(0, 1);«"),
        in_method("a.stream().count();«"),
        in_method("stream();", "import java.util.*;", "void stream() {}"),
    ],
    "java.util.*": [
        in_method("new ArrayList<>();«"),
        in_method("String s; ListNode n; System.out.println(Math.abs(1));"),
        "import java.util.function.Function;",
    ],
    ".sort": [
        in_method("a.sort(null);«"),
        in_method("Arrays.sort(a);«", members="void sort(int[] a) {}"),
        "class A {\n void sort(int n) { this.items.sort(null); }«\n List<B> items;\n}",
        "class A extends ArrayList<B> {\n void f() { sort(null); }«\n}",
        in_method("get().sort(null);«", members="void sort() {}"),
        in_method(
            "sort(1); this.sort(1); new Main().sort(1); get().sort(1); g(Main::sort);", "", "void sort(int n) {}"
        ),
        in_method("Main a = b; a.sort(1);", members="List<B> a; void sort(int n) {}"),
        in_method("g(a -> a.sort(1));", members="List<B> a; void sort(int n) {}"),
        in_method("List<B> a = new Main(); a.sort(null);", members="void sort(Comparator<B> c) {}"),
        "record A(int sort) { int f(A a) { return a.sort(); } }",
    ],
    "java.util.List.sort, String.split": [
        in_method("var a = new ArrayList<B>();\na.sort(null);«"),
        in_method("for (String s : a) s.split(b);«"),
        in_method("Arrays.sort(a); Pattern p = g(); p.split(s);"),
    ],
}


def programs():
    for language, table in {"python": PYTHON, "c": C, "cpp": CPP, "java": JAVA}.items():
        for rules, sources in table.items():
            for number, source in enumerate(sources, 1):
                texts = source if isinstance(source, dict) else {f"a.{SUFFIXES[language]}": source}
                yield pytest.param(language, rules.split(", "), texts, id=f"{language}-{rules}-{number}")


@pytest.mark.parametrize(("language", "rules", "texts"), list(programs()))
def test_only_the_guilty_line_is_accused(language, rules, texts):
    guilty_places = [
        f"{name}, line {number}"
        for name, text in texts.items()
        for number, line in enumerate(text.split("\n"), 1)
        if line.endswith(GUILTY)
    ]
    files = {name: text.replace(GUILTY, "").encode() for name, text in texts.items()}
    fault = first_violation(language, files, rules)
    assert ([fault.error_place] if fault else []) == guilty_places, texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("language", "rule", "first_line", "second_line"),
    [
        ("pypy", "sorted", "# é€", "é = sorted([])"),
        ("cpp", "std::sort", "// é€", "void é() { sort(a, b); }"),
        ("java", "TreeMap", "// é€", "class É extends TreeMap {}"),
    ],
)
def test_the_fault_has_the_name_and_the_line_in_any_encoding(language, rule, first_line, second_line, encoding):
    name = f"a.{SUFFIXES[language]}"
    fault = first_violation(language, {name: f"{first_line}\r\n{second_line}\r\n".encode(encoding)}, [rule])
    assert (fault.verdict, fault.error) == ("CE", f"it uses {rule}, which this problem forbids")
    assert fault.message == f"{fault.error} ({name}, line 2)"
    assert fault.traceback == f'  File "{name}", line 2\n    {second_line}'


# These are the usual names of variables and helpers. No program in the corpus takes any from a library.
UNUSED_IN_CORPUS = {
    "python": "values total result n i line data solve depth numbers .solve .visit .total list.reverse",
    "c": "values total result n i line data main solve depth numbers count next left index list max min",
    "cpp": "values total result n i line data main solve depth numbers next left index std::list .solve",
    "java": "Main Solution Node Edge Runner .solve .main .depth java.util.LinkedHashMap java.sql.*",
}


@pytest.mark.parametrize("folder", SUFFIXES)
def test_ordinary_programs_are_not_accused(folder):
    rules = UNUSED_IN_CORPUS["python" if folder == "pypy" else folder].split()
    paths = sorted((ROOT / "tests/corpus" / folder).glob("*.*"))
    faults = [first_violation(folder, {path.name: path.read_bytes()}, rules) for path in paths]
    assert paths
    assert [fault.message for fault in faults if fault] == []


LARGE = 20_000
HARD_SOURCES = {
    "python-long": ("python", "a = a.b\n" * LARGE + "a.sort()"),
    "python-aliases": ("python", "".join(f"a{n + 1} = a{n}\n" for n in range(LARGE)) + f"a{LARGE}.sort()"),
    "python-chain": ("python", "a" + ".b()" * 400 + ".sort()"),
    "python-lambdas": ("python", "f = " + "lambda: " * 400 + "a.sort()"),
    "cpp-blocks": ("cpp", "void f()" + "{ int a; g(a);" * LARGE + "sort(a, b);" + "}" * LARGE),
    "cpp-brackets": ("cpp", "int a = " + "(" * LARGE + "sort(a, b)" + ")" * LARGE + ";"),
    "cpp-own": ("cpp", "void f() {" + "{ int sort; sort++; }" * LARGE + "sort(a, b); }"),
    "c-macros": ("c", "".join(f"#define A{n + 1} A{n}\n" for n in range(LARGE)) + f"#define A0 sort()\nA{LARGE};"),
    "java-blocks": ("java", in_method("{ int a;" * LARGE + "b.sort(a);" + "}" * LARGE)),
    "java-chain": ("java", in_method("a" + ".b" * LARGE + ".c()" * LARGE + ".sort(a);")),
}


@pytest.mark.parametrize("name", HARD_SOURCES)
def test_large_and_deep_sources_are_checked_to_the_end(name):
    language, source = HARD_SOURCES[name]
    fault = first_violation(language, {"a": source.encode()}, ["sort"])
    assert "sort, which this problem forbids" in fault.message


@pytest.mark.parametrize("language", ["python", "c", "cpp", "java"])
def test_code_that_cannot_be_parsed_is_not_accused(language):
    broken = [b"", b"\0\xff\xfe(", b"(" * 5000, b"1" + b"+1" * 50_000, b"#if\n#else\n#endif\n#endif\n#define\n#"]
    broken += [b"import ; import static .*; package ; class { void ( ::", b'"sort(a)', b"/* sort(a)", b"int sort(((("]
    assert [first_violation(language, {"a": source}, ["sort"]) for source in broken] == [None] * len(broken)


def read(language, *rules):
    return read_forbid({language: list(rules)}, parse(f"{language}: [a]", "problem.yaml"))


def test_rules_are_read_as_setters_write_them():
    assert read("Python", "sorted()", "heapq.*", "sorted") == {"python": ["sorted", "heapq"]}
    assert read("c++", "algorithm", "stdlib.h", "list") == {"cpp": ["<algorithm>", "<stdlib.h>", "list"]}
    python = ["sort", "deque", "numpy.sort", "scipy", "collections.abc.Set", "json.tool", "itertools.batched", "os.x"]
    assert read("python", *python) == {"python": python}
    cpp = ["std::wstringstream", "std::strtoull", "std::ranges::sort", "std::multiset", "<istream>", "<inplace_vector>"]
    assert read("cpp", *cpp) == {"cpp": cpp}
    java = ["java.util.stream.*", "java.util.random.*", "java.util.Formattable", "java.util.Map.Entry", "java.util.*"]
    assert read("java", *java) == {"java": java}


@pytest.mark.parametrize(
    ("language", "rule", "words"),
    [
        ("python", "collections.OrderdDict", "Did you mean 'collections.OrderedDict'?"),
        ("python", "colections.deque", "Did you mean 'collections.deque'?"),
        ("python", "list.srot", "Did you mean 'list.sort'?"),
        ("python", "sortted", "Did you mean 'sorted'?"),
        ("python", "import heapq", "Write it like sorted"),
        ("pyton", "sorted", "Did you mean 'python'?"),
        ("c", "std::sort", "Write it like qsort"),
        ("cpp", "<algoritm>", "Did you mean '<algorithm>'?"),
        ("cpp", "std::priorty_queue", "Did you mean 'std::priority_queue'?"),
        ("java", "java.util.Treemap", "Did you mean 'java.util.TreeMap'?"),
        ("java", "java.util.Array.sort", "Did you mean 'java.util.Arrays.sort'?"),
        ("java", "java.utils.*", "Did you mean 'java.util.*'?"),
    ],
)
def test_a_rule_that_could_match_nothing_is_refused(language, rule, words):
    with pytest.raises(InputError) as raised:
        read(language, rule)
    assert raised.value.place == "problem.yaml:1"
    assert words in str(raised.value)


SPEC = """\
judge: 1
name: order
signature: {function: order, arguments: {values: "list[int]"}, returns: "list[int]"}
forbid:
  python: [sorted, list.sort]
  c: [qsort]
  cpp: [std::sort]
  java: [Arrays.sort]
groups:
  small: {public: true, cases: [{values: [3, 1, 2]}]}
solutions: {right: reference}
"""
HONEST = "def order(values):\n    return [values.pop(values.index(min(values))) for _ in values[:]]\n"
LAZY = "def order(values):\n    return sorted(values)\n"
ACCUSATION = "it uses sorted, which this problem forbids"


def test_a_reference_that_breaks_a_rule_gives_answers_but_fails_verify():
    write({"order/problem.yaml": SPEC, "order/solutions/right.py": LAZY, "honest.py": HONEST})
    assert results("./order", "honest.py")[0]["verdict"] == "AC"
    verified = judge("verify", "./order")
    assert verified.returncode == 1
    assert f"{ACCUSATION} (right.py, line 2)" in verified.stdout


def test_show_and_the_kit_state_the_rules_and_the_kit_keeps_them():
    write({"order/problem.yaml": SPEC, "order/solutions/right.py": HONEST, "lazy.py": LAZY})
    assert judge("export", "./order", "kit").returncode == 0
    for problem in ("./order", "./kit"):
        assert "in python: sorted, list.sort" in judge("show", problem).stdout
        assert f"{ACCUSATION} (lazy.py, line 2)" in judge("run", problem, "lazy.py").stdout


def test_a_folder_is_checked_with_its_helpers():
    write({"order/problem.yaml": SPEC, "order/solutions/right.py": HONEST})
    write({"mine/main.py": "from tools import arrange\ndef order(values): return arrange(values)"})
    write({"mine/tools.py": LAZY.replace("order", "arrange")})
    assert f"{ACCUSATION} (tools.py, line 2)" in judge("run", "./order", "mine").stdout


def test_a_student_is_shown_the_line_even_if_every_group_is_hidden():
    write({"order/problem.yaml": SPEC.replace("public: true, ", ""), "order/solutions/right.py": HONEST})
    write({"class/ann/order.py": LAZY, "class/bob/order.py": HONEST, "class/bob/test_order.py": "sorted([])"})
    assert judge("grade", "./order", "class", "--out", "graded").returncode == 0
    feedback = {path.stem: path.read_text() for path in Path("graded").rglob("*.txt")}
    assert f"{ACCUSATION} (order.py, line 2)" in feedback["ann"]
    assert "return sorted(values)" in feedback["ann"]
    assert "forbids" not in feedback["bob"]


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("c", "#include <stdlib.h>\nint main() { qsort(0, 0, 1, 0); }"),
        ("cpp", "#include <algorithm>\nint main() { int a[1] = {}; std::sort(a, a + 1); }"),
        ("java", "class A {\npublic static void main(String[] args) { java.util.Arrays.sort(args); } }"),
    ],
)
def test_a_compiled_solution_is_held_to_the_rules_of_its_language(suffix, source):
    needs(suffix)
    spec = "judge: 1\nname: p\nforbid: {c: [qsort], cpp: [std::sort], java: [Arrays.sort]}\n"
    result = run_case(source, spec + "groups: {all: {cases: [{input: '', answer: '1'}]}}", name=f"mine.{suffix}")
    assert result.verdict == "CE"
    assert result.message.endswith(f"sort, which this problem forbids (mine.{suffix}, line 2)")
