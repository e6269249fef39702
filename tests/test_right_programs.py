"""What the judge promises a right program beyond a native run: depth, threads, long integers, tidy input."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT, judge, results, run_case, write
from tests.test_corpus import CORPUS, native_output, spec_expecting
from tests.test_languages import needs


def spec(given, answer, memory="512MB", **more):
    groups = {"all": {"cases": [{"input": given, "answer": answer}]}}
    limits = {"time": "10s", "memory": memory}
    return json.dumps({"judge": 1, "name": "p", "limits": limits, "groups": groups, **more}, ensure_ascii=False)


def assert_accepted(source, given, answer, name="mine.py", **options):
    result = run_case(source, spec(given, answer, **options), name=name)
    assert result.verdict == "AC", result
    return result


RECURSIONS = {
    "plain": "def f(n): return n and 1 + f(n - 1)",
    "cache": "import functools\n@functools.cache\ndef f(n): return n and 1 + f(n - 1)",
    "generator": "def g(n):\n    yield from g(n - 1) if n else [200_000]\ndef f(n): return next(g(n))",
    "cache and sum": "from functools import lru_cache\n@lru_cache(None)\n"
    "def f(n): return sum(1 + f(m) for m in range(max(n - 1, 0), n))",
    "global state": "left = [0] * 200_000\ndef f(n): return 1 + max(f(n) for _ in [left.pop()]) if left else 0",
    "caught": "import functools\n@functools.cache\ndef g(n): return n and 1 + g(n - 1)\n"
    "def f(n):\n    try: return g(n)\n    except Exception: return -1",
    "decorator": "def wrap(g): return lambda n: g(n)\n@wrap\ndef f(n): return n and 1 + f(n - 1)",
}


@pytest.mark.parametrize("form", RECURSIONS)
def test_python_recurses_as_deep_as_promised(form):
    assert_accepted(f"{RECURSIONS[form]}\nprint(f(int(input())))", "200000", "200000", memory="1GB")


def test_pypy_recurses_as_deep():
    needs("py")
    assert_accepted(f"#!/usr/bin/env pypy3\n{RECURSIONS['plain']}\nprint(f(int(input())))", "200000", "200000")


def test_a_thread_recurses_as_deep():
    source = "import threading\ndef f(n): return n and 1 + f(n - 1)\n"
    assert_accepted(source + "threading.Thread(target=lambda: print(f(int(input())))).start()", "200000", "200000")


DEEP = {
    "c": """
        #include <pthread.h>
        #include <stdio.h>
        pthread_barrier_t all;
        int depth(int n) { volatile char pad[1000]; pad[0] = 1; return n ? depth(n - 1) + pad[0] : 0; }
        void *meet(void *nothing) { pthread_barrier_wait(&all); return nothing; }
        int main(void) {
            pthread_t threads[64];
            pthread_barrier_init(&all, 0, 65);
            for (int i = 0; i < 64; i++) if (pthread_create(threads + i, 0, meet, 0)) return 1;
            printf("%d\\n", depth(400000));
            meet(0);
        }""",
    "rs": """
        fn depth(n: u32) -> u32 {
            let pad = std::hint::black_box([1u8; 400]);
            if n == 0 { 0 } else { depth(n - 1) + std::hint::black_box(&pad)[0] as u32 }
        }
        fn main() { println!("{}", depth(400000)); }""",
    "java": """
        public class Main {
            static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }
            public static void main(String[] args) throws Exception {
                var all = new java.util.concurrent.Phaser(65);
                for (int i = 0; i < 64; i++) new Thread(all::arriveAndAwaitAdvance).start();
                try { System.out.println(depth(6000000) / 15); } finally { all.arrive(); }
            }
        }""",
    "js": "const depth = n => n && depth(n - 1) + 1;\nconsole.log(depth(2000000) / 5);",
}


@pytest.mark.parametrize("suffix", DEEP)
def test_the_stack_may_take_the_memory_limit(suffix):
    needs(suffix)
    result = assert_accepted(DEEP[suffix], "", "400000", name=f"deep.{suffix}")
    assert result.memory_kb > 80 * 1024


def test_a_local_array_may_take_the_memory_limit():
    needs("c")
    source = '#include <stdio.h>\nint main() { volatile char a[200 << 20]; a[0] = 7; printf("%d", a[0]); }'
    assert_accepted(source, "", "7", name="a.c", memory="256MB")


def test_python_starts_64_threads_and_no_more():
    source = """
        import threading, time
        for _ in range(int(input())):
            threading.Thread(target=time.sleep, args=[0.5]).start()
        print("all")
    """
    assert_accepted(source, "64", "all", memory="64MB")
    assert run_case(source, spec("65", "all")).message == "it ran more than 64 threads at once"


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("c", '#include <stdio.h>\nint main() { printf("%d", ONLINE_JUDGE); }'),
        ("cpp", '#include <cstdio>\nint main() { std::printf("%d", ONLINE_JUDGE); }'),
        (
            "java",
            "class A { public static void main(String[] a) {"
            ' System.out.println(System.getProperty("ONLINE_JUDGE") == null ? 0 : 1); } }',
        ),
    ],
    ids=["c", "cpp", "java"],
)
def test_online_judge_is_defined_whatever_the_flags(suffix, source):
    needs(suffix)
    assert_accepted(source, "", "1", name=f"a.{suffix}", languages={"c": {"flags": "-O0"}})


@pytest.mark.parametrize(
    "files",
    [
        {"Übung.java": "public class Übung { static class Zähler {} MAIN(new Zähler() != null) }"},
        {"A.java": "package x.y; public final class A { interface B { enum C { D; MAIN(true) } } }"},
        {"A.java": "class A { void main(int n) {} static class Run { MAIN(A.class != null) } }"},
        {"A.java": 'class A { static String s = """\n class B { }""";\n MAIN(true) }'},
        {
            "A.java": "class A { MAIN(new B().ok(System.in)) }",
            "B.java": "class B { boolean ok(Object in) { return true; } MAIN(false) }",
        },
    ],
    ids=["accents", "nested twice", "another main", "text block", "helper with a main"],
)
def test_java_starts_in_the_right_class(files):
    needs("java")
    main = "public static void main(String... args) { System.out.println"
    sources = {name: text.replace("MAIN", main).replace(") }", "); } }") for name, text in files.items()}
    assert_accepted(sources, "", "true", name="mine")


def test_files_with_accented_names_find_each_other():
    needs("c")
    files = {
        "größe.h": "#define N 9",
        "lösung.c": '#include <stdio.h>\n#include "größe.h"\nint main() { printf("%d", N); }',
    }
    assert_accepted(files, "", "9", name="mine")


def test_a_script_starts_in_the_file_that_no_other_imports():
    needs("js")
    files = {"answer.js": "console.log(require('./util').n)", "util.js": "exports.n = 9"}
    assert_accepted(files, "", "9", name="mine")


@pytest.mark.parametrize("first_line", ["#!/usr/bin/env pypy3", "#!/usr/bin/env python3"])
@pytest.mark.parametrize(("encoding", "word"), [("cp1250", "żółw"), ("koi8-r", "ёж"), ("shift_jis", "亀")])
def test_a_coding_line_is_heeded(first_line, encoding, word):
    needs("py")
    source = f"{first_line}\n# -*- coding: {encoding} -*-\nprint('{word}', input())".encode(encoding)
    result = run_case(source, spec("?", f"{word} !"))
    assert (result.details.actual, result.details.printed) == (f"{word} ?", "")


@pytest.mark.parametrize("program", sorted(CORPUS.glob("javascript/*")), ids=lambda path: path.stem)
def test_node_12_runs_the_corpus(program, monkeypatch, tmp_path):
    folder = ROOT / ".venv/node12/bin"
    if not shutil.which("node", path=folder):
        pytest.skip("Node.js 12 is not in .venv/node12")
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    assert subprocess.check_output(["node", "--version"]).startswith(b"v12.")
    result = run_case(program.read_bytes(), spec_expecting(native_output(program, tmp_path)), name=program.name)
    assert result.verdict == "AC", result


WRITER = "class Out:\n    def __init__(self, text): self.text = text\n    def __del__(self): print(self.text)\n"


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": WRITER + "first = Out(1)\nsecond = Out(2)"},
        {"main.py": WRITER + "held = [Out(1)]\nheld.append(held)\nraise SystemExit"},
        {"main.py": "import helper", "helper.py": WRITER + "out = Out(1)"},
        {"main.py": "class A:\n    def __del__(self): late.write('1'); late.flush()\na = A()\nlate = open(1, 'w')"},
        {"main.py": "def g():\n    try: yield\n    finally: print(1)\nrunning = g()\nnext(running)"},
        {"main.py": WRITER + "class Owner(Out):\n    def __del__(self): self.text.text = 1\nowner = Owner(Out(0))"},
        {"main.py": "import gc\nout = open(1, 'w')\ngc.freeze()\nout.write('1')"},
    ],
    ids=["in order", "in a cycle", "in a module", "to a later file", "in a generator", "owner first", "frozen"],
)
def test_objects_write_as_the_program_ends(files):
    write(files, "native")
    native = judge("native/main.py", command=[sys.executable]).stdout
    assert native.startswith("1")
    assert_accepted(files, "", native, name="mine")


POWER = "judge: 1\nname: p\nsignature: {function: power, arguments: {n: int}, returns: int}\nlimits: {time: 20s}\n"
FORMS = {"function.py": "def power(n): return 10**n", "program.py": "print(10**int(input()))"}


def test_one_limit_on_integers():
    cases = f"[{{n: 99999, answer: 1{'0' * 99_999}}}, {{n: 100000, answer: 1}}]"
    write({"p/problem.yaml": f"{POWER}groups: {{g: {{scoring: each, cases: {cases}}}}}", **FORMS})
    for result in results("p", *FORMS):
        within, past = result["cases"]
        assert (within["verdict"], past["verdict"]) == ("AC", "WA")
        assert "more than 100,000 digits, which is the judge's limit" in past["message"]


def test_a_spec_names_the_limit_on_integers():
    write({"p/problem.yaml": f"{POWER}groups: {{g: {{cases: [{{n: 1, answer: {'1' * 100_001}}}]}}}}"})
    assert "problem.yaml:5: answer is an integer of more than 100,000 digits" in judge("show", "p").stderr


def test_pypy_prints_long_integers():
    needs("py")
    assert_accepted("#!/usr/bin/env pypy3\nprint(10**5000)", "", "1" + "0" * 5000)


@pytest.mark.parametrize("ending", [b"\r", b"\r\n", b"\r\r\n"])
@pytest.mark.parametrize("lines", [3, 300_000])
def test_every_line_ending_becomes_a_line_feed(ending, lines):
    counting = "data = open(0, 'rb').read()\nprint(data.count(b'\\n'), data.count(b'\\r'))"
    write({"p/1.in": (b"12" + ending) * lines, "p/1.ans": f"{lines} 0", "a.py": counting})
    assert results("p", "a.py")[0]["verdict"] == "AC"


def test_a_generator_is_held_to_the_limit_on_integers():
    code = "import judge\n@judge.hookimpl\ndef judge_generators(): return {'make': lambda random: {'n': 10**100_000}}"
    spec = POWER + "groups: {g: {generate: [{with: make}]}}\nsolutions: {ref: reference}"
    write({"p/problem.yaml": spec, "p/problem.py": code, "p/solutions/ref.py": "def power(n): return 1"})
    [case] = results("p")[0]["cases"]
    assert (case["verdict"], "more than 100,000 digits" in case["message"]) == ("JE", True)
