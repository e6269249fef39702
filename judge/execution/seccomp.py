"""The system calls that a solution may make, as a seccomp filter. Linux only."""

import contextlib
import errno
import fcntl
import mmap
import os
import platform
import resource
import socket
import tempfile
import termios
from pathlib import Path

from judge.execution.inside.linux import OWN_PID, landlock_version
from judge.model.store import Store, cache_key, digest

# Landlock decides which files these reach. It does not govern chmod, chown, utimes or
# extended attributes, so those are absent.
_FILES = """creat read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync
    fdatasync fadvise64 sendfile copy_file_range statfs fstatfs umask"""
# Copying a file sets its mode and times, and a database locks its file. These appear to work, and change nothing.
_PRETENDED = "fchmod fchown flock"
_ATTRIBUTES = "listxattr llistxattr flistxattr"
_MEMORY = "brk munmap mremap mprotect madvise msync membarrier"
_THREADS = """futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity sched_getparam
    sched_getscheduler getcpu exit exit_group restart_syscall"""
_SIGNALS = """rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack alarm setitimer getitimer pause"""
_WAITING = """nanosleep clock_nanosleep poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl
    epoll_wait epoll_pwait eventfd2 sendto recvfrom getsockname"""
_QUERIES = """clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getgroups getpriority"""
# Landlock decides which files may be executed, and the filter stays in force afterwards.
_PROGRAMS = "execve arch_prctl set_thread_area mincore timer_create timer_settime timer_delete getresuid getresgid"
_COMPILERS = "fork vfork wait4 waitid link linkat"
_CLONE_THREAD, _CLONE_NAMESPACES = 0x10000, 0x7E020080
_OPTIMIZE, _AS_A_TREE = 8, 2


def seccomp_filter(store: Store, kind: str, fatal: bool = False) -> bytes:
    """The filter's BPF, or nothing without libseccomp. Cached, since merely loading that is slow.

    If `fatal`, a try at starting a process or at using the network ends the process with SIGSYS.
    """
    may_truncate = landlock_version() not in (1, 2)  # those versions do not govern it
    name = cache_key(
        "seccomp", kind, fatal, may_truncate, digest(Path(__file__).read_bytes()), OWN_PID, platform.machine()
    )
    bpf = store.recall(name) or b""
    if not bpf and (bpf := _build(kind, fatal, may_truncate)):
        store.remember(name, bpf)
    return bpf


def _build(kind: str, fatal: bool, may_truncate: bool) -> bytes:
    try:
        import pyseccomp
        from pyseccomp import ALLOW, EQ, ERRNO, KILL_PROCESS, MASKED_EQ, NE, Arg
    except (ImportError, OSError, RuntimeError, AttributeError):
        return b""
    rules = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))
    with contextlib.suppress(OSError):  # libseccomp before 2.5
        # The kernel tries a new filter on every call number, which takes a third as long with a tree as with a list.
        rules.set_attr(_OPTIMIZE, _AS_A_TREE)

    def rule(name: str, *conditions: object, action: int = ALLOW) -> None:
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) >= 0:  # this CPU may lack it
            rules.add_rule(action, name, *conditions)

    for name in " ".join([_FILES, _MEMORY, _THREADS, _SIGNALS, _WAITING, _QUERIES]).split():
        rule(name)
    for name in (_PROGRAMS * (kind != "python") + f" {_COMPILERS}" * (kind == "compiler")).split():
        rule(name)
    if kind == "compiler":
        rule("clone", Arg(0, MASKED_EQ, _CLONE_NAMESPACES, 0))
        for name in "chmod", "fchmodat":  # linkers insist on it, and the judge sets the mode itself
            rule(name, action=ERRNO(0))
    if fatal:
        rule("fork", action=KILL_PROCESS)
        rule("vfork", action=KILL_PROCESS)
        rule("clone", Arg(0, MASKED_EQ, _CLONE_THREAD, 0), action=KILL_PROCESS)
        for family in socket.AF_INET, socket.AF_INET6:
            rule("socket", Arg(0, EQ, family), action=KILL_PROCESS)
    for name in _PRETENDED.split():
        rule(name, action=ERRNO(0))
    rule("utimensat", Arg(1, EQ, 0), action=ERRNO(0))  # of an open file
    for lock in fcntl.F_SETLK, fcntl.F_SETLKW:
        rule("fcntl", Arg(1, EQ, lock), action=ERRNO(0))
    for name in _ATTRIBUTES.split():
        rule(name, action=ERRNO(errno.ENOTSUP))
    if may_truncate:
        rule("truncate")
    rule("fallocate", Arg(1, EQ, 0))  # its other modes pass the limit on a file's size
    for name, flags in ("open", 1), ("openat", 2):
        # Early Landlock lets a file that is opened for reading be truncated.
        for mask, value in (os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR):
            rule(name, Arg(flags, MASKED_EQ, mask, value))
    # Shared anonymous memory can be held without counting as resident.
    rule("mmap", Arg(3, MASKED_EQ, mmap.MAP_SHARED, 0))
    rule("mmap", Arg(3, MASKED_EQ, mmap.MAP_ANONYMOUS, 0))
    rule("clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rule("clone3", action=ERRNO(errno.ENOSYS))  # its flags cannot be inspected; libc falls back to clone
    for name in "kill", "tgkill":
        rule(name, Arg(0, EQ, OWN_PID))
    rule("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    # Raising the stack limit is a contest habit. It appears to work, and changes nothing.
    rule("prlimit64", Arg(0, EQ, 0), Arg(1, EQ, resource.RLIMIT_STACK), Arg(2, NE, 0), action=ERRNO(0))
    # asyncio wakes itself through a connected pair, which reaches nothing else.
    for connected in socket.SOCK_STREAM, socket.SOCK_SEQPACKET:
        rule("socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, connected))
    # Other commands can aim a signal at another process, or type into a terminal.
    for command in "F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_GETLK":
        rule("fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for request in "TCGETS", "TIOCGWINSZ", "FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD":
        rule("ioctl", Arg(1, EQ, getattr(termios, request)))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
