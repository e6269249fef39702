"""The caller's side of a call. A new interpreter does the work, so that nothing of the caller's is forked or changed.

Such a child starts with no threads, has its own signal handlers, and sees problems and toolchains as they are now.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from judge.api.requests import Request
from judge.model.errors import JudgeError

_CLOSING_SECONDS = 10
# Its arguments are the caller's process id and import path. The standard library comes first, whatever that holds.
_BOOT_SCRIPT = """\
import sys
sys.path[:] = [folder for folder in sys.path if folder]
import site
sys.path += [folder for folder in sys.argv[2:] if folder not in sys.path]
site.main()
from judge.api.child import main
main(int(sys.argv[1]))
"""


def call_in_child(request: Request, folder: Path | None = None) -> Any:
    """The result of the request, made in the current folder or in `folder`. Raises what the request raised."""
    if sys.platform == "win32":
        raise JudgeError("plugjudge needs Linux or macOS. On Windows, run it in WSL")
    command = [sys.executable, "-S", "-c", _BOOT_SCRIPT, str(os.getpid()), *_import_path()]
    with (
        tempfile.TemporaryFile() as printed,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=printed, cwd=folder, start_new_session=True
        ) as child,
    ):
        try:
            encoded_reply, _ = child.communicate(pickle.dumps(request))
        except BaseException:
            _interrupt(child)
            raise
        if not encoded_reply:
            printed.seek(0)
            last_line = printed.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise JudgeError(f"the judge's process ended with status {child.returncode}. {last_line}".strip())
    reply = pickle.loads(encoded_reply)
    if isinstance(reply, Exception):
        raise reply
    return reply


def _import_path() -> list[str]:
    """Without the folders of the caller's own work, where a student's yaml.py would hide the real one."""
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    own_folders = {os.getcwd(), os.path.dirname(os.path.realpath(script)) if script else None}
    folders = [os.path.abspath(folder) for folder in sys.path if isinstance(folder, str)]
    judges_folder = os.path.dirname(sys.modules["judge"].__path__[0])
    return [*(folder for folder in folders if os.path.realpath(folder) not in own_folders), judges_folder]


def _interrupt(child: "subprocess.Popen[bytes]") -> None:
    """As Ctrl-C would the command, so that it ends its workers and keeps what was judged."""
    child.send_signal(signal.SIGINT)
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(_CLOSING_SECONDS)
    child.kill()
