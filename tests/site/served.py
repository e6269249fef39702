"""A real `judge serve` on loopback, with a look at its processes and its database. The benchmarks use it too."""

import contextlib
import csv
import functools
import os
import re
import secrets
import sqlite3
import subprocess
import sys
from pathlib import Path

import psutil

from tests.site.visitors import Program, Visitor, until

JUDGE = str(Path(sys.executable).with_name("judge"))


class Site:
    def __init__(self, folder, *arguments, env=None, command=(JUDGE,), **options):
        """`options` are for the processes of its commands."""
        self.judge = command
        self.options = options
        self.folder = Path(folder).absolute()
        self.arguments = [str(argument) for argument in arguments]
        self.mark = secrets.token_hex(8)  # every process that it starts inherits this
        self.env = os.environ | (env or {})
        self.log_file = self.folder.with_suffix(".log")
        self.port = 0
        self.process = None
        self.visitors = {}
        self.programs = {}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        """On the same port as before, if it has run."""
        with open(self.log_file, "a") as log:
            self.process = subprocess.Popen(
                [*self.judge, "serve", self.folder, "--port", str(self.port), *self.arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=self.env | {"SITE_UNDER_TEST": self.mark},
                **self.options,
            )
        self.greeting = self.process.stdout.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)", self.greeting)
        assert found, self.log
        self.address = found[0]
        self.port = int(found[1])

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=60)

    @property
    def log(self):
        return self.log_file.read_text()

    def command(self, name, *arguments):
        done = subprocess.run(
            [*self.judge, name, self.folder, *arguments], capture_output=True, text=True, env=self.env, **self.options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    @functools.cached_property
    def links(self):
        return {row["id"]: row["link"] for row in csv.DictReader(self.command("invite").splitlines())}

    def stranger(self):
        return Visitor(self.address)

    def visitor(self, person):
        if person not in self.visitors:
            self.visitors[person] = self.stranger()
            assert self.visitors[person].use_link(self.links[person]).path == "/"
        return self.visitors[person]

    def program(self, person):
        if person not in self.programs:
            self.programs[person] = Program(self.address, self.visitor(person).new_token())
        return self.programs[person]

    def rows(self, query):
        if url := self.env.get("DATABASE_URL"):
            import psycopg

            with psycopg.connect(url) as connection:
                return connection.execute(query).fetchall()
        with (
            contextlib.closing(sqlite3.connect(self.folder / "site/site.sqlite", timeout=60)) as connection,
            connection,
        ):
            return connection.execute(query).fetchall()

    def value(self, query):
        [[value]] = self.rows(query)
        return value

    def student_page(self, assignment, person):
        return f"/staff/assignments/{assignment}/students/{self.key_of(person)}"

    def key_of(self, person):
        return self.value(f"select id from course_person where roster_id = '{person}'")

    def drain(self, seconds=180):
        until(lambda: not self.value("select count(*) from course_task"), seconds)

    @contextlib.contextmanager
    def editing(self, assignment):
        """It ends once the site has taken in the edit, or found it broken."""
        # Not the revision, which also grows when the old files are loaded again.
        state = f"""
            select version, terms, statements, trouble
            from course_assignment join course_edition on assignment_id = course_assignment.id
            where name = '{assignment}'
        """
        before = self.rows(state)
        yield
        until(lambda: self.rows(state) != before)

    def child(self, role):
        """None while it is being started again."""
        for process in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.Error):
                if role in process.cmdline():
                    return process
        return None

    def workers(self):
        with contextlib.suppress(psutil.Error):
            return grader.children() if (grader := self.child("grader")) else []
        return []

    def descendants(self):
        with contextlib.suppress(psutil.Error):
            return psutil.Process(self.process.pid).children(recursive=True)
        return []

    def leftovers(self, seen=()):
        """Its processes that still run. A solution's has none of the environment, so it must have been `seen`."""
        marked = [
            each for each in psutil.process_iter(["environ"]) if self.mark in (each.info["environ"] or {}).values()
        ]
        return [process for process in {*marked, *seen} if is_running(process)]


def is_running(process):
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
