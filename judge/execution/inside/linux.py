"""Confinement on Linux: Landlock for files, seccomp for everything else."""

import ctypes
import os
import signal
import stat
import struct
import sys
from typing import Any

from judge.execution.inside import portable

OWN_PID = 0x7A5E1F0D
"""Stands for the child's pid in the seccomp filter, which is built before the pid is known."""

_libc = ctypes.CDLL(None, use_errno=True)
_syscall, _prctl = _libc.syscall, _libc.prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _FILTER_MODE = 1, 22, 38, 2

_KILL = int(signal.SIGKILL)

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_READ = _READ_FILE | _READ_DIR
_WRITE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER | _TRUNCATE
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_SYSTEM_FILES = (
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/usr/share/zoneinfo", "/etc/mime.types"),
    *("/usr/lib/locale", "/usr/share/locale", "/etc/locale.alias"),
    *("/dev/random", "/dev/urandom", "/sys/devices/system/cpu"),
)
_MACHINE_FILES = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat")  # runtimes size their heaps and pools by these
_THIRD_PARTY = ("site-packages", "dist-packages")


def landlock_version() -> int:
    """The kernel's Landlock ABI, or 0 without one."""
    return max(0, int(_syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


def has_seccomp() -> bool:
    # A kernel with filters looks at the missing one, and answers EFAULT.
    return bool(_prctl(_PR_SET_SECCOMP, _FILTER_MODE, 0, 0, 0) < 0 and ctypes.get_errno() == 14)


def _checked(result: int, call: str) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{call}: {os.strerror(ctypes.get_errno())}")
    return result


class Ruleset:
    """A Landlock ruleset: all that it does not allow is denied."""

    def __init__(self) -> None:
        version = landlock_version()
        self.known = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
        tcp, signals_and_sockets = 3 * (version >= 4), 3 * (version >= 6)
        handled = struct.pack("QQQ", self.known, tcp, signals_and_sockets)
        created = _syscall(_CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0)
        self.descriptor = _checked(created, "landlock_create_ruleset")
        self.rules: list[tuple[str, int]] = []

    def with_own_proc(self) -> "Ruleset":
        """A copy for this process alone, which may also read its own entry in /proc, and the machine's size."""
        os.close(self.descriptor)
        copy = Ruleset()
        for path, rights in self.rules:
            copy.allow(path, rights)
        for path in filter(os.path.exists, ("/proc/self/", *_MACHINE_FILES)):
            # The kernel makes the entry anew, without the rule, if nothing holds it open.
            os.set_inheritable(os.open(path, os.O_PATH), True)
            copy.allow(path, _READ)
        return copy

    def allow(self, path: str, rights: int) -> None:
        try:
            target = os.open(path, os.O_PATH)
        except OSError:
            return
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            rights &= _FILE_RIGHTS
        rule = struct.pack("=Qi", rights & self.known, target)
        _checked(_syscall(_ADD_RULE, self.descriptor, 1, rule, 0), "landlock_add_rule")
        os.close(target)
        self.rules.append((path, rights))

    def allow_standard_library(self, folder: str) -> None:
        # Rules are recursive, and site-packages, which holds the references, is often inside.
        names = os.listdir(folder)
        if not any(name in _THIRD_PARTY for name in names):
            self.allow(folder, _READ)
            return
        self.allow(folder, _READ_DIR)
        for name in names:
            if name not in _THIRD_PARTY:
                self.allow(f"{folder}/{name}", _READ_FILE)

    def allow_shared_libraries(self, rights: int) -> None:
        """What programs and extension modules link to: the folders of the libraries loaded so far."""
        with open("/proc/self/maps") as maps:
            mapped = {line.split(maxsplit=5)[-1].strip() for line in maps if ".so" in line}
        folders = {os.path.dirname(path) for path in mapped if os.path.basename(path).startswith("lib")}
        for folder in filter(os.path.isdir, {*folders, f"{sys.base_prefix}/lib"}):
            entries = list(os.scandir(folder))
            if not any(entry.name.startswith(("python", "pypy")) for entry in entries):
                self.allow(folder, rights & _FILE_RIGHTS)
                continue
            for entry in entries:
                if ".so" in entry.name and entry.is_file(follow_symlinks=False):
                    self.allow(entry.path, rights)


class Sandbox(portable.Sandbox):
    def __init__(self, setup: dict[str, Any]) -> None:
        super().__init__(setup)
        self.supervisor = os.getpid()
        self.ruleset = Ruleset() if "landlock" in setup["layers"] else None
        self.is_python, self.own_proc = setup["kind"] == "python", setup.get("own_proc")
        self.rights = _READ if self.is_python else _READ | _EXECUTE
        if self.ruleset:
            for folder in filter(os.path.isdir, sys.path) if self.is_python else ():
                self.ruleset.allow_standard_library(folder)
            self.ruleset.allow_shared_libraries(self.rights)
            for path in _SYSTEM_FILES:
                self.ruleset.allow(path, _READ)
            if setup["kind"] != "compiler":  # which would include it for ever
                self.ruleset.allow("/dev/zero", _READ)
            self.ruleset.allow(os.devnull, _FILE_RIGHTS)
            self.ruleset.allow(setup["scratch"], _READ | _WRITE)
        elif self.drop_uid and self.is_python:
            self._reroute_standard_library()

        bpf = setup["filter"]
        self.filter = ctypes.create_string_buffer(bpf, len(bpf))
        self.program = ctypes.create_string_buffer(struct.pack("HP", len(bpf) // 8, ctypes.addressof(self.filter)))
        self.words = memoryview(self.filter).cast("B").cast("I")
        self.pid_words = [index for index, word in enumerate(self.words) if word == OWN_PID]
        _prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)

    def grant(self, path: str) -> str:
        if self.ruleset:
            self.ruleset.allow(path, self.rights)
        elif self.drop_uid and self.is_python and not portable.open_to_all(path):
            # A Python under /root is out of the new user's reach, except through an open descriptor.
            parent, name = os.path.split(path)
            return f"/proc/self/fd/{os.open(parent, os.O_PATH)}/{name}"
        return path

    def _reroute_standard_library(self) -> None:
        routes = {folder: self.grant(folder) for folder in sys.path if os.path.isdir(folder)}
        sys.path[:] = routes.values()
        for module in list(sys.modules.values()):
            path = vars(module).get("__path__")
            if isinstance(path, list) and path and (parent := os.path.dirname(path[0])) in routes:
                path[0] = routes[parent] + path[0].removeprefix(parent)

    def seal(self) -> None:
        super().seal()
        if os.geteuid() == 0 and not self.drop_uid:
            # Root keeps only the right to pass file modes, which its own Python may need.
            version_3, file_modes = 0x20080522, 0b110
            _libc.capset(struct.pack("Ii", version_3, 0), struct.pack("6I", file_modes, file_modes, 0, 0, 0, 0))

    def rehearse(self) -> None:
        super().rehearse()
        _prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        _syscall(_RESTRICT_SELF, -1, 0)

    def enter(self, allowance: portable.Allowance) -> None:
        super().enter(allowance)
        _prctl(_PR_SET_PDEATHSIG, _KILL, 0, 0, 0)  # after the uid change, which clears it
        if os.getppid() != self.supervisor:
            os._exit(1)
        if self.ruleset:
            ruleset = self.ruleset.with_own_proc() if self.own_proc else self.ruleset
            _checked(_syscall(_RESTRICT_SELF, ruleset.descriptor, 0), "landlock_restrict_self")
            os.close(ruleset.descriptor)
        if self.pid_words:
            pid = os.getpid()
            for index in self.pid_words:
                self.words[index] = pid
            _checked(_prctl(_PR_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(self.program), 0, 0), "seccomp")
