import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.conftest import new_context
from tests.site.courses import write_course
from tests.site.gates import Gate
from tests.site.served import Site


@pytest.fixture(scope="session", autouse=True)
def machine_for_a_site(cache):
    os.environ.pop("DATABASE_URL", None)
    if missing := new_context().system.missing:
        pytest.skip(f"this machine has no {' or '.join(missing)}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def find_program(name, *patterns):
    found = shutil.which(name) or next((path for pattern in patterns for path in Path("/").glob(pattern)), None)
    if found is None:
        pytest.skip(f"{name} is not installed")
    return Path(found)


class PostgreSQL:
    def __init__(self, folder):
        self.programs = find_program("initdb", "usr/lib/postgresql/*/bin/initdb").parent
        self.folder = folder
        self.port = free_port()
        self.user = "nobody" if os.getuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=judge", "--encoding=UTF8", "--no-locale")

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "start", "--wait", f"--log={self.folder}/log", f"--options={options}")

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        """The environment for it."""
        import psycopg

        name = f"course_{secrets.token_hex(4)}"
        server = f"postgresql://judge@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"create database {name}")
        return {"DATABASE_URL": f"{server}/{name}"}

    def _run(self, program, *arguments):
        command = [self.programs / program, f"--pgdata={self.folder}/data", *arguments]
        subprocess.run(command, user=self.user, cwd="/", check=True, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="session")
def postgresql():
    with tempfile.TemporaryDirectory() as folder:
        server = PostgreSQL(folder)
        server.start()
        yield server
        server.stop()


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def new_database(request):
    """A function that gives the environment for an empty one."""
    return request.getfixturevalue("postgresql").new_database if request.param == "postgresql" else dict


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    return Gate(tmp_path_factory.mktemp("gate"))


@contextlib.contextmanager
def _serving(folder, assignments=None, files=None, extra="", arguments=(), env=None):
    with Site(write_course(folder / "course", assignments, files, extra), *arguments, env=env) as site:
        yield site
    assert "Traceback" not in site.log


@pytest.fixture(scope="module")
def serving(tmp_path_factory):
    """Writes a course, and serves it in a `with` block."""
    return lambda *arguments, **options: _serving(tmp_path_factory.mktemp("site"), *arguments, **options)
