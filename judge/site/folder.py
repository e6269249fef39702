"""`DIR/site/`, which holds all of a site's state that is not in PostgreSQL."""

import contextlib
import fcntl
import os
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.model.errors import InputError
from judge.model.files import display_path
from judge.model.store import Store

COURSE_VARIABLE = "JUDGE_COURSE"
URL_VARIABLE = "JUDGE_SITE_URL"
HOST_VARIABLE = "JUDGE_SITE_HOST"
USUAL_ADDRESS = "http://127.0.0.1:8000"


@dataclass(frozen=True)
class SiteFolder:
    course: Path

    @classmethod
    def current(cls) -> "SiteFolder":
        return cls(Path(os.environ[COURSE_VARIABLE]))

    @property
    def root(self) -> Path:
        return self.course / "site"

    @property
    def database(self) -> Path:
        return self.root / "site.sqlite"

    @property
    def postgresql_mark(self) -> Path:
        """It exists if the data is there, so that a command without DATABASE_URL does not start an empty site."""
        return self.root / "on-postgresql"

    @property
    def secret_file(self) -> Path:
        return self.root / "secret"

    @property
    def cache_folder(self) -> Path:
        return self.root / "cache"

    def cache(self) -> Store:
        """All in it can be made again from the course's files, as long as those are not broken."""
        return Store(self.cache_folder, is_pruned=False)

    def check_cache(self) -> None:
        """It may be another user's, as after one start with sudo."""
        try:
            self.cache()
        except OSError as error:
            hint = "Delete it. The site makes it again from the course's files."
            place = display_path(self.cache_folder)
            raise InputError(f"cannot be used: {error.strerror}", hint=hint, place=place) from None

    def create(self) -> None:
        try:
            self.root.mkdir(mode=0o700, exist_ok=True)
            is_ours = (self.root / "setup.lock").exists() or self.secret_file.exists()
            if not is_ours and any(self.root.iterdir()):
                hint = "Move it away, since the site keeps its state there."
                raise InputError("holds files that are not the site's", hint=hint, place=display_path(self.root))
            self.root.chmod(0o700)
            with self.lock("setup"):
                if not self.secret_file.exists():
                    self._write(".gitignore", "*\n")
                    self._write("secret", secrets.token_urlsafe(50))
        except OSError as error:
            raise InputError(f"cannot be used: {error.strerror}", place=display_path(self.root)) from None

    def secret(self) -> str:
        return self.secret_file.read_text().strip()

    def remember(self, name: str, text: str) -> None:
        """For what a command must know before it can open the database."""
        self._write(name, text)

    def recall(self, name: str) -> str:
        path = self.root / name
        return path.read_text() if path.exists() else ""

    @contextlib.contextmanager
    def lock(self, name: str, wait: bool = True) -> Iterator[None]:
        """Raises BlockingIOError if it is taken and not waited for. A forked worker does not hold it."""
        with open(self.root / f"{name}.lock", "w") as file:
            fcntl.lockf(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield

    def _write(self, name: str, text: str) -> None:
        draft = self.root / f"{name}.draft"
        with open(draft, "w") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.root / name)
