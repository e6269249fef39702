"""Runs the command line in a fork of a process that has imported it, to spare each test the start-up."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from judge.cli.main import COMMANDS, main

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [__name__, "tabulate", *(f"judge.cli.{each.split(':')[0]}" for each in COMMANDS.values())]
)


def run_forked(words, stdin, environment):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in "012"]
        streams[0].write_bytes(stdin)
        process = _CONTEXT.Process(target=_become_the_judge, args=(words, environment, streams))
        process.start()
        process.join(300)
        process.kill()
        return subprocess.CompletedProcess(words, process.exitcode, streams[1].read_bytes(), streams[2].read_bytes())


def _become_the_judge(words, environment, streams):
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND), descriptor)
    sys.argv, sys.stdin = words, open(0)  # noqa: SIM115
    main()
