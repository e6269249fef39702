"""C++, compiled by g++."""

from judge.execution.languages import c
from judge.model.language import Language

POSITION = 2
LANGUAGE = Language(
    name="cpp",
    suffixes=(".cpp", ".cc", ".cxx", ".c++"),
    tool="g++",
    install="g++ (on Debian and Ubuntu: apt install g++)",
    sample="int main() {\n}\n",
    compile="{tool} -DONLINE_JUDGE {flags} -pthread -o {out}/main {sources}",
    flags="-O2 -std=gnu++17",
    main=c.LANGUAGE.main,
    arrange=c.LANGUAGE.arrange,
    out_of_memory="std::bad_alloc",
    sanitize=f"{c.LANGUAGE.sanitize} -D_GLIBCXX_ASSERTIONS",
    # Loading the shared library is a third of a small case.
    quick_start="-static-libstdc++ -static-libgcc -Wl,--gc-sections -s",
    debian_package="g++",
)
