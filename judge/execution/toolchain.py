"""Finds a language's tools on this machine, and what they need to read."""

import glob
import os
import shlex
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from judge.model.errors import JudgeError
from judge.model.language import Language

_TOOLCHAIN_FOLDERS = ("bin", "conf", "include", "lib", "lib64", "libexec", "local/include", "*-linux-gnu")
_SYSTEM_HOME = "/usr"
_COMMAND_TIMEOUT_SECONDS = 30
# A proxy can be pointed at another toolchain with no change to any file that the judge knows of.
_PROXY_ANSWER_SECONDS = 10


@dataclass(frozen=True)
class Toolchain:
    language: Language
    tool: str
    home: str

    @property
    def identity(self) -> tuple[object, ...]:
        """A value that changes when the toolchain is upgraded, or the language's commands are changed."""
        paths = [self.tool, f"{self.home}/bin/{self.language.tool}"]
        statuses = [os.stat(path) for path in paths if os.path.exists(path)]
        commands = (self.language.compile, self.language.run, self.language.flags)
        return self.tool, self.home, commands, [(status.st_size, status.st_mtime_ns) for status in statuses]

    def command(self, template: str, flags: str, sources: Sequence[str], **values: object) -> list[str]:
        """Fill in one of the language's commands. `values` are for its other placeholders."""
        values = {"tool": self.tool, "home": self.home, **values}
        flag_words = shlex.split(flags)
        command: list[str] = []
        for word in template.split():
            if word == "{flags}":
                command += flag_words
            elif word == "{sources}":
                command += sources
            else:
                command.append(word.format(**values))
        return command

    def readable(self, private: Sequence[str], compiling: bool) -> list[str]:
        """The toolchain's folders, less any Python packages and `private` paths, which may hold references."""
        paths: list[str] = []
        for folder in self._needed_folders(compiling):
            paths += _public_parts(os.path.realpath(folder), private)
        for pattern in self.language.reads:
            paths += glob.glob(pattern.format(home=glob.escape(self.home)))
        return paths

    def _needed_folders(self, compiling: bool) -> list[str]:
        if not compiling and runs_natively(self.language):
            # The sandbox grants the system's own shared libraries anyway.
            return [] if self.home == _SYSTEM_HOME else [f"{self.home}/lib", f"{self.home}/lib64"]
        homes = [self.home]
        if compiling and self.home != _SYSTEM_HOME:
            homes.append(_SYSTEM_HOME)  # a compiler also calls the system's assembler and linker
        patterns = [f"{glob.escape(home)}/{folder}" for home in homes for folder in _TOOLCHAIN_FOLDERS]
        return [path for pattern in patterns for path in glob.glob(pattern)]

    def version(self) -> str:
        output = _output_of([self.tool, "--version"]) or "it does not run"
        return output.splitlines()[0]


class _ProxyAnswer(NamedTuple):
    toolchain: Toolchain  # its home is empty if the proxy named none
    identity: tuple[object, ...]
    expires: float

    @property
    def is_current(self) -> bool:
        return time.monotonic() < self.expires and self.toolchain.identity == self.identity


_proxy_answers: dict[Toolchain, _ProxyAnswer] = {}


def runs_natively(language: Language) -> bool:
    """Whether what is compiled is started itself, and not through a runtime."""
    return language.run.startswith("{out}")


def find_toolchain(language: Language) -> Toolchain:
    """The toolchain as it is installed now. Raises JudgeError, saying what to install."""
    toolchain = _on_search_path(language)
    if toolchain and language.find_home:
        toolchain = _behind_proxy(toolchain)
    if toolchain is None:
        raise JudgeError(f"{language.tool} is not installed. Install {language.install}")
    return toolchain


def _on_search_path(language: Language) -> Toolchain | None:
    tool = shutil.which(language.tool, path=os.environ.get("PATH", ""))
    if tool is None:
        return None
    bin_folder = os.path.dirname(os.path.realpath(tool))
    return Toolchain(language, os.path.abspath(tool), home=os.path.dirname(bin_folder))


def _behind_proxy(proxy: Toolchain) -> Toolchain | None:
    """The toolchain that a proxy such as rustup stands for. Asking is slow, so an answer serves for a while."""
    answer = _proxy_answers.get(proxy)
    if answer is None or not answer.is_current:
        home = _output_of(proxy.command(proxy.language.find_home, "", []))
        toolchain = Toolchain(proxy.language, proxy.tool, home)
        answer = _ProxyAnswer(toolchain, toolchain.identity, expires=time.monotonic() + _PROXY_ANSWER_SECONDS)
        _proxy_answers[proxy] = answer
    return answer.toolchain if answer.toolchain.home else None


def _public_parts(folder: str, private: Sequence[str]) -> Iterator[str]:
    """Paths that cover a folder, except for the `private` paths and the Python libraries in it."""
    if folder in private or not os.path.isdir(folder) or not os.access(folder, os.R_OK):
        return
    entries = [entry for entry in os.scandir(folder) if not entry.is_symlink()]
    python_libraries = []
    if os.path.basename(folder).startswith("lib"):
        python_libraries = [entry.path for entry in entries if entry.name.startswith(("python", "pypy"))]
    if not python_libraries and not _covers_any(folder, private):
        yield folder
        return
    for entry in entries:
        if entry.path in python_libraries:
            continue
        if _covers_any(entry.path, private):
            yield from _public_parts(entry.path, private)
        else:
            yield entry.path


def _covers_any(folder: str, paths: Sequence[str]) -> bool:
    """Whether any of the paths is the folder, or lies in it."""
    return any(f"{path}/".startswith(f"{folder}/") for path in paths)


def _output_of(command: list[str]) -> str:
    """What a command prints, or nothing if it fails."""
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_COMMAND_TIMEOUT_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return (result.stdout or result.stderr).decode(errors="replace").strip()
