"""The built-in languages, registered as an extension like any other. Python itself needs no entry here."""

from importlib import resources

from judge import hookimpl
from judge.execution import java
from judge.execution.arranging import Texts
from judge.model.language import Language
from judge.model.limits import USUAL_STACK

_SANITIZE = (
    "-g -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize=object-size -fno-sanitize-recover=all"
)
_JVM = "-XX:+UseSerialGC -XX:-UsePerfData -XX:ActiveProcessorCount=1"
_JAVAC = " ".join(f"-J{flag}" for flag in f"{_JVM} -Xmx512m -XX:TieredStopAtLevel=1".split())
# The young generation is fixed, or it would keep a third of the heap from large arrays.
# With reserved pages, a stack overflow takes five times the stack's size in memory.
_JAVA = (
    f"{_JVM} -Xms32m -Xmn16m -Xmx{{memory}}m -Xss{{stack}}k -XX:StackReservedPages=0"
    " -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true"
)
# The C library's own tmpfile always writes in /tmp.
_TMPFILE = """
#define _DEFAULT_SOURCE 1
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
__attribute__((weak)) FILE *tmpfile(void) {
    char name[] = "tmpXXXXXX";
    int descriptor = mkstemp(name);
    unlink(name);
    return fdopen(descriptor, "w+");
}
"""
# Node.js queues what a full pipe will not take, and drops it at process.exit().
_NODE_SETUP = """
const handle = process.stdout._handle;
if (handle && handle.setBlocking) handle.setBlocking(true);
"""
# A high limit reserves much memory for each thread, so it is set only for the run with the deep stack.
_PYPY_DEPTH = f"""
import resource, sys
if resource.getrlimit(resource.RLIMIT_STACK)[0] > {2 * USUAL_STACK}:
    sys.setrecursionlimit(400_000)
"""


def _arrange_c(files: Texts, entry: str) -> tuple[Texts, str]:
    if any("tmpfile" in text for text in files.values()):
        return files | {"judge_tmpfile.c": _TMPFILE}, entry
    return files, entry


def _arrange_javascript(files: Texts, entry: str) -> tuple[Texts, str]:
    return files | {"judge_setup.cjs": _NODE_SETUP}, entry


def _arrange_pypy(files: Texts, entry: str) -> tuple[Texts, str]:
    allowances = resources.files("judge.execution.inside").joinpath("allowances.py").read_text()
    setup = f"{allowances}\nallow_copying_files()\n"
    setup += _PYPY_DEPTH
    if any("multiprocessing" in text for text in files.values()):
        setup += "allow_thread_pools()\n"
    return files | {"judge_setup/sitecustomize.py": setup}, entry


def _apt(what: str, package: str) -> str:
    return f"{what} (on Debian and Ubuntu: apt install {package})"


C = Language(
    "c",
    (".c",),
    "gcc",
    install=_apt("gcc", "gcc"),
    sample="int main(void) {\n    return 0;\n}\n",
    compile="{tool} -DONLINE_JUDGE {flags} -pthread -o {out}/main {sources} -lm",
    flags="-O2 -std=gnu11",
    main=r"\bmain\s*\(",
    arrange=_arrange_c,
    sanitize=_SANITIZE,
)
CPP = Language(
    "cpp",
    (".cpp", ".cc", ".cxx", ".c++"),
    "g++",
    install=_apt("g++", "g++"),
    sample="int main() {\n}\n",
    compile="{tool} -DONLINE_JUDGE {flags} -pthread -o {out}/main {sources}",
    flags="-O2 -std=gnu++17",
    main=C.main,
    arrange=_arrange_c,
    out_of_memory="std::bad_alloc",
    # Loading the shared library is a third of a small case.
    quick_start="-static-libstdc++ -static-libgcc -Wl,--gc-sections -s",
    sanitize=f"{_SANITIZE} -D_GLIBCXX_ASSERTIONS",
)
JAVA = Language(
    "java",
    (".java",),
    "javac",
    install=_apt("a JDK", "default-jdk-headless"),
    sample="class Main {\n    public static void main(String[] args) {\n    }\n}\n",
    compile="{tool} " + _JAVAC + " -proc:none -encoding UTF-8 {flags} -d {out} {sources}",
    run="{home}/bin/java " + _JAVA + " -cp {out} {main}",
    main=java.MAIN,
    arrange=java.arrange,
    reads=("/etc/java*",),
    runtime_mb=128,
    out_of_memory="OutOfMemoryError",
)
RUST = Language(
    "rust",
    (".rs",),
    "rustc",
    install="rustc, with rustup or your package manager",
    sample="fn main() {\n}\n",
    compile="{home}/bin/rustc {flags} -C strip=debuginfo --crate-name main -o {out}/main {main}",
    flags="-O --edition 2021",
    main=r"\bfn\s+main\b",
    find_home="{tool} --print sysroot",
    out_of_memory=r"memory allocation of \d+ bytes failed",
)
JAVASCRIPT = Language(
    "javascript",
    (".js", ".mjs", ".cjs"),
    "node",
    install=_apt("Node.js", "nodejs"),
    sample="\n",
    compile="{tool} --check {main}",
    run="{tool} --stack-size={stack} --max-old-space-size={memory} -r {out}/judge_setup.cjs {flags} {out}/{main}",
    arrange=_arrange_javascript,
    reads=("/usr/share/nodejs",),
    runtime_mb=128,
    out_of_memory="out of memory|allocation failed",
)
PYPY = Language(
    "pypy",
    (".py",),
    "pypy3",
    install=_apt("PyPy", "pypy3"),
    sample="\n",
    compile="{tool} -S -X pycache_prefix={out} -m py_compile {main}",
    run="{tool} -s -B {flags} {out}/{main}",
    arrange=_arrange_pypy,
    reads=("{home}/lib/pypy*", "{home}/../pypy*"),
    runtime_mb=64,
    out_of_memory="MemoryError",
)


@hookimpl
def judge_languages() -> list[Language]:
    return [C, CPP, JAVA, RUST, JAVASCRIPT, PYPY]
