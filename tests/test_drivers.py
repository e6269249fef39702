"""A problem's driver tests the student's class, whatever main was left in. A whole program still works."""

import pytest

from tests.conftest import as_json, judge, results, write
from tests.test_languages import needs

PROBLEM = {
    "p/problem.yaml": """
        judge: 1
        name: twice
        limits: {time: 3s}
        languages:
          c: {driver: main.c}
          cpp: {driver: main.cpp}
          java: {driver: Main.java}
          python: {driver: main.py}
          javascript: {driver: main.js}
          rust: {driver: main.rs}
        groups:
          all: {public: true, scoring: each, cases: [{input: "4", answer: "8"}, {input: "21", answer: "42"}]}
    """,
    "p/main.c": '#include <stdio.h>\nint twice(int);\nint main() { int n; scanf("%d", &n); printf("%d", twice(n)); }',
    "p/main.cpp": '#include <cstdio>\n#include "{solution}"\n'
    'int main() { int n; scanf("%d", &n); printf("%d", Twice().of(n)); }',
    "p/Main.java": "public class Main { public static void main(String[] a) {"
    " System.out.println(new Twice().of(new java.util.Scanner(System.in).nextInt())); } }",
    "p/main.py": "from solution import Twice\nprint(Twice().of(int(input())))",
    "p/main.js": "console.log(require('./solution').twice(+require('fs').readFileSync(0, 'utf8')))",
    "p/main.rs": 'include!("{solution}");\nfn main() { let mut s = String::new();'
    " std::io::stdin().read_line(&mut s).unwrap();"
    ' println!("{}", twice(s.trim().parse().unwrap())); }',
}
CPP = "#include <cstdio>\nstruct Twice { int of(int n) { return 2 * n; } };\n"
JAVA = "class Twice { int of(int n) { return 2 * n; } %s }\n"
JAVA_MAIN = "public static void main(String[] a) { %s }"
SCAN = "new java.util.Scanner(System.in).nextInt()"
PYTHON = "class Twice:\n    def of(self, n): return 2 * n\n"
RIGHT = {
    "c test main": {"a.c": '#include <stdio.h>\nint twice(int n) { return 2 * n; }\nmain() { puts("test"); }'},
    "cpp test main": {"a.cpp": CPP + 'int main() { printf("%d", Twice().of(4)); }'},
    "cpp test main that asks": {"a.cpp": CPP + 'int main() { int n; puts("n?"); scanf("%d", &n); puts("ok"); }'},
    "cpp scratch main": {"a.cpp": CPP, "main.cpp": '#include "a.cpp"\nint main() { does not compile }'},
    "cpp header and scratch main": {"a.h": CPP, "main.cpp": '#include "a.h"\nint main() { Twice().of(1); }'},
    "cpp helper": {
        "a.cpp": "int sum(int, int);\nstruct Twice { int of(int n) { return sum(n, n); } };",
        "b.cpp": "int sum(int a, int b) { return a + b; }",
    },
    "cpp whole program": {"a.cpp": '#include <cstdio>\nint main() { int n; scanf("%d", &n); printf("%d", 2 * n); }'},
    "cpp whole program with its own idea of the class": {
        "a.cpp": CPP.replace("2 * n", "n") + 'int main() { int n; scanf("%d", &n); printf("%d", 2 * Twice().of(n)); }'
    },
    "cpp contest template": {"a.cpp": "#include <cstdio>\n#define int long long\n" + CPP + "signed main() {}"},
    "cpp header alone": {"a.hpp": CPP},
    "cpp header with helpers": {
        "a.h": "int f(int);\nstruct Twice { int of(int n) { return f(n); } };",
        "f.cpp": "int g(int);\nint f(int n) { return g(n); }",
        "g.cpp": "int g(int n) { return 2 * n; }",
        "main.cpp": '#include "a.h"\nint main() { Twice().of(1); }',
    },
    "c helper with a main": {
        "a.c": "int sum(int, int);\nint twice(int n) { return sum(n, n); }",
        "b.c": "int sum(int a, int b) { return a + b; }\nint main() { return sum(1, 2) != 3; }",
    },
    "java helper with a main": {
        "Twice.java": JAVA.replace("2 *", "Util.TWO *") % "",
        "Util.java": f"class Util {{ static int TWO = 2; {JAVA_MAIN % ''} }}",
    },
    "python test at the top": {"a.py": PYTHON + "print(Twice().of(2))"},
    "python program with a reader": {
        "main.py": "import reader\nprint(2 * reader.n())",
        "reader.py": "n = lambda: int(input())",
    },
    "python program that reads oddly": {
        "a.py": PYTHON + "import os\nread = os.read\nzero = 0\nprint(2 * int(read(zero, 9)))"
    },
    "javascript scratch main": {
        "calc.js": "exports.twice = n => 2 * n;",
        "main.js": "console.log(require('./calc').twice(1))",
    },
    "java test main": {"A.java": JAVA % (JAVA_MAIN % "System.out.println(8);")},
    "java Main in the same file": {"Main.java": JAVA % "" + f"public class Main {{ {JAVA_MAIN % ''} }}"},
    "java package and scratch Main": {
        "src/hw/Twice.java": "package hw;\n" + JAVA % "",
        "src/hw/Main.java": f"package hw;\npublic class Main {{ {JAVA_MAIN % 'new Twice().gone();'} }}",
    },
    "java whole program in two files": {
        "Twice.java": JAVA.replace("2 * n", "n") % (JAVA_MAIN % ""),
        "Main.java": f"class Main {{ {JAVA_MAIN % f'System.out.println(2 * new Twice().of({SCAN}));'} }}",
    },
    "python class": {"hw 3.py": PYTHON + "if __name__ == '__main__':\n    print('test')"},
    "python test that asks": {"a.py": PYTHON + "if __name__ == '__main__':\n    print(Twice().of(int(input('n? '))))"},
    "python with helpers": {
        "a.py": "import util\n" + PYTHON.replace("2 *", "util.TWO *"),
        "util.py": "TWO = 2",
        "main.py": "import a\nprint(a.Twice().of(1))",
    },
    "python whole program": {"a.py": "print(2 * int(input()))"},
    "pypy class": {"a.py": "#!/usr/bin/env pypy3\n" + PYTHON},
    "javascript function": {"a.js": "exports.twice = function twice(n) { return 2 * n; };"},
    "javascript whole program": {"a.js": "console.log(2 * require('fs').readFileSync(0, 'utf8'))"},
    "rust test main": {
        "a.rs": "//! Doubling.\n#![allow(unused)]\nfn twice(n: i64) -> i64 { 2 * n }\n"
        'fn main() { println!("{}", twice(1)); }'
    },
}


@pytest.mark.parametrize("form", RIGHT)
def test_right_work_is_accepted_in_any_form(confined, form):
    files = RIGHT[form]
    needs(list(files)[-1].rpartition(".")[2].replace("hpp", "cpp"))
    write(PROBLEM)
    write(files, "class/student")
    [student] = as_json("grade", "p", "class", "--out", "out")["students"]
    assert (student["verdict"], student["review"]) == ("AC", []), student
    [found] = results("p", "class/student")
    assert found["verdict"] == "AC", found["failure"]


def test_a_test_main_earns_nothing_for_a_wrong_class():
    needs("cpp")
    write(PROBLEM | {"a.cpp": CPP.replace("2 * n", "n") + 'int main() { puts("8"); }'})
    assert [case["message"] for case in results("p", "a.cpp")[0]["cases"]] == [
        "expected '8', got '4'",
        "expected '42', got '21'",
    ]


@pytest.mark.parametrize("source", ["print(3 * int(input()))", PYTHON + "print(3 * int(input()))"])
def test_a_wrong_whole_program_gets_its_own_verdict(source):
    write(PROBLEM | {"a.py": source})
    assert results("p", "a.py")[0]["failure"]["message"] == "expected '8', got '12'"


def test_the_feedback_says_which_main_ran():
    needs("cpp")
    write(PROBLEM | {"a.cpp": CPP.replace("of", "off") + 'int main() { puts("7"); }', "b.py": "class Thrice: pass"})
    misfit, misnamed = results("p", "a.cpp", "b.py")
    assert misfit["failure"]["hint"].startswith("Its own main ran, since the problem's driver does not fit it")
    assert (misnamed["verdict"], "cannot import name 'Twice'" in misnamed["failure"]["message"]) == ("CE", True)


def test_a_reference_gives_its_answers_under_the_driver():
    spec = "judge: 1\nname: t\nDRIVER\ngroups: {g: {cases: [{input: '4'}]}}\nsolutions: {ref: reference}"
    write(PROBLEM | {"p/solutions/ref.py": PYTHON + "# stdin is read by the driver", "a.py": "input()"})
    write({"p/problem.yaml": spec.replace("DRIVER", "languages: {python: {driver: main.py}}")})
    assert results("p", "a.py")[0]["failure"]["expected"] == "8"
    write({"p/problem.yaml": spec.replace("DRIVER", "")})
    done = judge("run", "p", "a.py")
    assert (done.returncode, "the reference reads no input and prints nothing" in done.stdout) == (3, True)
