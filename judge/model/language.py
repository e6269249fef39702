"""How an extension describes a language."""

from collections.abc import Callable
from typing import NamedTuple


class Language(NamedTuple):
    """Commands are split at spaces. `compile` runs in the folder of the sources, and `run` in an empty one. In them:

    {tool} is the path of `tool`, and {home} the folder above its `bin`; {flags} are the flags;
    {sources} are the files with one of the `suffixes`, and {main} is the entry;
    {out} is the folder for what is compiled; {memory} is the memory limit in MB, and {stack} the stack's in KB.

    An interpreter's `run` names its script as {out}/{main}. The sources are then kept in {out}.
    """

    name: str
    suffixes: tuple[str, ...]
    tool: str
    install: str  # what to tell someone who lacks it
    sample: str  # a program that compiles and does nothing
    compile: str = ""
    run: str = "{out}/main"
    flags: str = ""
    main: str = ""  # a regular expression that finds the file with the entry point
    # Renames files as the language demands. Returns them, and {main}.
    arrange: Callable[[dict[str, str], str], tuple[dict[str, str], str]] | None = None
    find_home: str = ""  # a command that prints {home}, where `tool` is only a proxy
    reads: tuple[str, ...] = ()  # globs for what it reads outside {home}
    runtime_mb: int = 0  # memory for a runtime, beyond the limit that it enforces itself
    out_of_memory: str = ""  # a regular expression for what a program says as it runs out
    sanitize: str = ""  # flags that make a program report its own memory errors
    quick_start: str = ""  # flags that make a program start sooner, used where the toolchain takes them
    debian_package: str = ""  # what apt installs to get `tool`, for an exported autograder
