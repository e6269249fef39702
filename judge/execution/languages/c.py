"""C, compiled by gcc."""

from judge.model.language import Language

# The C library's own tmpfile always writes in /tmp, which confinement denies.
_TMPFILE_IN_WORKING_FOLDER = """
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


def _replace_tmpfile(files: dict[str, str], entry: str) -> tuple[dict[str, str], str]:
    if any("tmpfile" in text for text in files.values()):
        return files | {"judge_tmpfile.c": _TMPFILE_IN_WORKING_FOLDER}, entry
    return files, entry


POSITION = 1
LANGUAGE = Language(
    name="c",
    suffixes=(".c",),
    tool="gcc",
    install="gcc (on Debian and Ubuntu: apt install gcc)",
    sample="int main(void) {\n    return 0;\n}\n",
    compile="{tool} -DONLINE_JUDGE {flags} -pthread -o {out}/main {sources} -lm",
    flags="-O2 -std=gnu11",
    main=r"\bmain\s*\(",
    arrange=_replace_tmpfile,
    sanitize=(
        "-g -O1 -fno-omit-frame-pointer"
        " -fsanitize=address,undefined -fno-sanitize=object-size -fno-sanitize-recover=all"
    ),
    debian_package="gcc",
)
