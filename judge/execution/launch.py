"""Starts a supervisor's interpreter. It learns of its solution only later, so it can start early."""

import os
import resource
import socket
import subprocess
import sys
from typing import NamedTuple

import pluggy

import judge

_ROOM_FOR_STACK = 2**30
_BOOT = (
    "import gc, sys; gc.disable(); standard = [p for p in sys.path if p]; sys.path[:] = standard + sys.argv[2:];"
    "{}from judge.execution.inside.supervisor import serve; serve(int(sys.argv[1]), standard)"
)
_ENVIRONMENT = {
    "LANG": "C.UTF-8",  # where that is missing, Python takes to UTF-8 by itself
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "LD_BIND_NOW": "1",  # or each child would look up the same symbols again
}


class Launched(NamedTuple):
    process: "subprocess.Popen[bytes]"
    control: socket.socket  # it ends when this is closed
    parent: int  # the process that started it


_spare: list[Launched] = []


def launch_ahead() -> None:
    """Let an interpreter load while this process does other work. The next worker to be forked takes it over."""
    _spare.append(launch(python=True))
    os.register_at_fork(after_in_parent=_give_up_spare)


def _give_up_spare() -> None:
    if _spare:
        _spare.pop().control.close()


def launch(python: bool) -> Launched:
    if _spare:
        return _spare.pop()
    # Room for the stack to grow is set aside as the interpreter starts. The supervisor then lowers the limit.
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    stack_kb = (_ROOM_FOR_STACK if hard == resource.RLIM_INFINITY else min(_ROOM_FOR_STACK, hard)) // 1024
    shell = ["/bin/sh", "-c", f'ulimit -S -s {stack_kb} 2>/dev/null; exec "$@"', "judge-supervisor"]
    homes = dict.fromkeys(os.path.dirname(package.__path__[0]) for package in (judge, pluggy))
    inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "PYTHONHOME") if name in os.environ}
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [
                *shell,
                sys.executable,
                "-S",
                "-s",
                "-c",
                _BOOT.format("import judge.execution.inside.python;" * python),
                str(theirs.fileno()),
                *homes,
            ],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[theirs.fileno()],
            env=_ENVIRONMENT | inherited,
            cwd="/",
            start_new_session=True,
        )
    return Launched(process, ours, os.getpid())
