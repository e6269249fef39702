"""The files that a test and a solution both use. They are all in the solution's working folder."""

import os
import shutil
from pathlib import Path, PosixPath
from typing import Any

from judge.judging.unit_tests.protocol import Order

_MAX_PATH_CHARACTERS = 1000


class SharedFiles:
    def __init__(self, order: Order) -> None:
        self.scratch = order.scratch
        self.tests_folder = order.folder

    def solutions_folder(self) -> str:
        """The test's own working folder, if it has moved to a temporary one."""
        folder = os.getcwd()
        if not _is_within(folder, self.scratch):
            return self.scratch
        self._hand_over()
        return folder

    def share(self, argument: Any) -> Any:
        """An argument that names a data file beside the tests gets the solution a copy of that file."""
        if type(argument) not in (str, PosixPath):
            return argument
        written = str(argument)
        if len(written) > _MAX_PATH_CHARACTERS or "\0" in written or not ("." in written or "/" in written):
            return argument
        path = os.path.abspath(written)
        if _is_within(path, self.scratch):
            self._hand_over()
        if not (_is_within(path, self.tests_folder) and os.path.isfile(path)) or path.endswith((".py", ".pyc")):
            return argument
        keeps_its_name = not (os.path.isabs(written) or ".." in Path(written).parts)
        copy = Path(self.scratch, written if keeps_its_name else os.path.relpath(path, self.tests_folder))
        if not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
            self._hand_over()
        return argument if keeps_its_name else type(argument)(copy)

    def _hand_over(self) -> None:
        """Where the solution runs as another user, that user must own what the test has made for it."""
        owner = os.stat(self.scratch)
        if owner.st_uid == os.geteuid():
            return
        for _, folder_names, file_names, parent in os.fwalk(self.scratch):
            for name in (*folder_names, *file_names):
                os.chown(name, owner.st_uid, owner.st_gid, dir_fd=parent, follow_symlinks=False)


def _is_within(path: str, folder: str) -> bool:
    return bool(folder) and f"{path}/".startswith(f"{folder}/")
