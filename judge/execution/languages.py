"""The built-in languages, registered as an extension like any other. Python itself needs no entry here."""

import re

from judge import hookimpl
from judge.model.language import Language
from judge.model.text import without_comments

_SANITIZE = (
    "-g -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize=object-size -fno-sanitize-recover=all"
)
_JVM = "-XX:+UseSerialGC -XX:-UsePerfData -XX:ActiveProcessorCount=1"
_JAVAC = " ".join(f"-J{flag}" for flag in f"{_JVM} -Xmx512m -XX:TieredStopAtLevel=1".split())
_JAVA_MAIN = r"\bvoid\s+main\s*\("


def _arrange_java(files: dict[str, str], entry: str) -> tuple[dict[str, str], str]:
    """A file must be named after its public class, and the entry is the public class with a main, or the first."""
    arranged, mains = {}, list[tuple[bool, str]]()
    for name, text in files.items():
        code, depth, current, public = without_comments(text), 0, "", ""
        package = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
        for token in re.finditer(
            rf"[{{}}]|(public\s+(?:\w+\s+)?)?\b(?:class|enum|record|interface)\s+([\w$]+)|({_JAVA_MAIN})", code
        ):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if token[2] and depth == 0:
                current, public = token[2], token[2] if token[1] else public
            elif token[3] and name == entry:
                mains.append((current not in (public, "Main"), f"{package[1]}.{current}" if package else current))
        arranged[name[: name.rfind("/") + 1] + f"{public}.java" if public else name] = text
    return arranged, min(mains, key=lambda main: main[0], default=(False, ""))[1]


def _arrange_javascript(files: dict[str, str], entry: str) -> tuple[dict[str, str], str]:
    """Node.js queues what a full pipe will not take, and drops it at process.exit()."""
    return {**files, "judge_setup.cjs": "process.stdout._handle?.setBlocking?.(true);\n"}, entry


def _apt(what: str, package: str) -> str:
    return f"{what} (on Debian and Ubuntu: apt install {package})"


C = Language(
    "c",
    (".c",),
    "gcc",
    install=_apt("gcc", "gcc"),
    sample="int main(void) {\n    return 0;\n}\n",
    compile="{tool} {flags} -o {out}/main {sources} -lm",
    flags="-O2 -std=gnu11",
    main=r"\bmain\s*\(",
    sanitize=_SANITIZE,
)
CPP = Language(
    "cpp",
    (".cpp", ".cc", ".cxx", ".c++"),
    "g++",
    install=_apt("g++", "g++"),
    sample="int main() {\n}\n",
    compile="{tool} {flags} -pthread -o {out}/main {sources}",
    flags="-O2 -std=gnu++17",
    main=C.main,
    out_of_memory="std::bad_alloc",
    # Loading the shared library is a third of a small case.
    quick_start="-static-libstdc++ -static-libgcc -Wl,--gc-sections -s",
    sanitize=f"{_SANITIZE} -D_GLIBCXX_ASSERTIONS",
)
# The young generation is fixed, or it would keep a third of the heap from large arrays.
JAVA = Language(
    "java",
    (".java",),
    "javac",
    install=_apt("a JDK", "default-jdk-headless"),
    sample="class Main {\n    public static void main(String[] args) {\n    }\n}\n",
    compile="{tool} " + _JAVAC + " -proc:none -encoding UTF-8 {flags} -d {out} {sources}",
    run="{home}/bin/java " + _JVM + " -Xms32m -Xmn16m -Xmx{memory}m -Xss64m -Dfile.encoding=UTF-8 -cp {out} {main}",
    main=_JAVA_MAIN,
    arrange=_arrange_java,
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
    run="{tool} --stack-size=60000 --max-old-space-size={memory} -r {out}/judge_setup.cjs {flags} {out}/{main}",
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
    reads=("{home}/lib/pypy*", "{home}/../pypy*"),
    runtime_mb=64,
    out_of_memory="MemoryError",
)


@hookimpl
def judge_languages() -> list[Language]:
    return [C, CPP, JAVA, RUST, JAVASCRIPT, PYPY]
