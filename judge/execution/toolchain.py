"""Finds a language's tools on this machine, and what they need to read."""

import functools
import glob
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judge.model.errors import JudgeError
from judge.model.language import Language

_PARTS = ("bin", "conf", "include", "lib", "lib64", "libexec", "local/include", "*-linux-gnu")


@dataclass(frozen=True)
class Toolchain:
    language: Language
    tool: str
    home: str

    @property
    def identity(self) -> tuple[object, ...]:
        """Changes when the toolchain is upgraded."""
        files = (os.stat(path) for path in (self.tool, f"{self.home}/bin/{self.language.tool}") if os.path.exists(path))
        return self.tool, self.home, [(file.st_size, file.st_mtime_ns) for file in files]

    def command(self, template: str, flags: str, sources: Sequence[str], **values: object) -> list[str]:
        lists = {"{flags}": shlex.split(flags), "{sources}": list(sources)}
        values = {"tool": self.tool, "home": self.home, **values}
        return [
            item for word in template.split() for item in (lists[word] if word in lists else [word.format(**values)])
        ]

    def readable(self, private: Sequence[str], compiling: bool) -> list[str]:
        """The toolchain's folders, less any Python packages and `private` paths, which may hold references."""
        if not compiling and self.language.run.startswith("{out}"):
            roots = [f"{self.home}/lib", f"{self.home}/lib64"] * (self.home != "/usr")
        else:
            # A compiler also calls the system's assembler and linker.
            homes = dict.fromkeys([self.home, *["/usr"] * compiling])
            roots = [path for home in homes for part in _PARTS for path in glob.glob(f"{glob.escape(home)}/{part}")]
        paths = [path for root in roots for path in _without(os.path.realpath(root), private)]
        extra = (pattern.format(home=glob.escape(self.home)) for pattern in self.language.reads)
        return [*paths, *(path for pattern in extra for path in glob.glob(pattern))]

    def version(self) -> str:
        said = _output([self.tool, "--version"]) or "it does not run"
        return said.splitlines()[0]


def _without(folder: str, private: Sequence[str]) -> Iterator[str]:
    if folder in private or not os.path.isdir(folder) or not os.access(folder, os.R_OK):
        return
    entries = [entry for entry in os.scandir(folder) if not entry.is_symlink()]
    is_library = os.path.basename(folder).startswith("lib")
    pythons = [entry.path for entry in entries if is_library and entry.name.startswith(("python", "pypy"))]
    if not pythons and not any(path.startswith(f"{folder}/") for path in private):
        yield folder
        return
    for path in (entry.path for entry in entries if entry.path not in pythons):
        yield from _without(path, private) if any(f"{own}/".startswith(f"{path}/") for own in private) else [path]


def _output(command: list[str]) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return (done.stdout or done.stderr).decode(errors="replace").strip()


def find_toolchain(language: Language) -> Toolchain:
    """Raises JudgeError, saying what to install."""
    found = _find(language, os.environ.get("PATH", ""))
    if found is None:
        raise JudgeError(f"{language.tool} is not installed. Install {language.install}")
    return found


@functools.cache
def _find(language: Language, search_path: str) -> Toolchain | None:
    tool = shutil.which(language.tool, path=search_path)
    if tool is None:
        return None
    found = Toolchain(language, os.path.abspath(tool), os.path.dirname(os.path.dirname(os.path.realpath(tool))))
    if not language.find_home:
        return found
    home = _output(found.command(language.find_home, "", []))
    return Toolchain(language, found.tool, home) if home else None
