"""A right program that runs outside the judge runs inside it, unless it needs what confinement exists to deny.

Each file in corpus/LANGUAGE/ is an ordinary program, and gets corpus/input.txt on stdin. It runs once natively, by
commands that share nothing with the judge's, and once confined. The two runs must print the same.
"""

import json
import os
import re
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from judge.execution.languages import judge_languages
from tests.conftest import run_case
from tests.test_languages import needs

CORPUS = Path(__file__).parent / "corpus"
INPUT = CORPUS / "input.txt"
PROGRAMS = sorted(path for path in CORPUS.glob("*/*.*") if path.is_file())
TOOLCHAINS = {"c": "c", "cpp": "cpp", "java": "java", "javascript": "js", "pypy": "py", "rust": "rs"}
# Every other Java program starts in the class Main.
JAVA_ENTRIES = {"package_and_records": "contest.round1.Solution", "main_in_a_nested_class": "Main$Runner"}
# The manual promises a stack of this size, so the native run gets one too.
STACK_MB = 64
# Each program needs under half a second. A far longer limit would hide one that confinement slows a hundredfold.
LIMITS = {"time": "3s", "memory": "512MB", "output": "8MB"}


def build(*command):
    compiler = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert compiler.returncode == 0, compiler.stderr


def build_java(program, build_folder):
    public_class = re.search(r"^public class (\w+)", program.read_text(encoding="utf-8"), re.MULTILINE)[1]
    source = shutil.copy(program, build_folder / f"{public_class}.java")
    build("javac", "-encoding", "UTF-8", "-d", build_folder, source)


def native_command(program, build_folder):
    """Compile the program if its language needs that, and return the command that runs it."""
    executable = build_folder / "program"
    match program.parent.name:
        case "python":
            return [sys.executable, program]
        case "pypy":
            return ["pypy3", program]
        case "javascript":
            return ["node", f"--stack-size={(STACK_MB - 4) * 1024}", program]
        case "java":
            build_java(program, build_folder)
            return ["java", f"-Xss{STACK_MB}m", "-cp", build_folder, JAVA_ENTRIES.get(program.stem, "Main")]
        case "c":
            build("gcc", "-O2", "-std=gnu11", "-o", executable, program, "-lm")
        case "cpp":
            build("g++", "-O2", "-std=gnu++17", "-pthread", "-o", executable, program)
        case "rust":
            build("rustc", "-O", "--edition", "2021", "-o", executable, program)
    return [executable]


def enlarge_stack():
    _, hard_limit = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (STACK_MB << 20, hard_limit))


def native_output(program, folder):
    build_folder = folder / "build"
    working_folder = folder / "work"
    build_folder.mkdir()
    working_folder.mkdir()
    command = native_command(program, build_folder)
    environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "PYTHONHASHSEED": "0"}
    with INPUT.open("rb") as stdin:
        native_run = subprocess.run(
            command,
            stdin=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=working_folder,
            env=environment,
            preexec_fn=enlarge_stack,
            timeout=60,
        )
    assert native_run.returncode == 0, f"it fails even outside the judge:\n{native_run.stderr}"
    assert native_run.stdout.strip(), "it prints nothing even outside the judge"
    return native_run.stdout


def spec_expecting(output):
    case = {"input": INPUT.read_text(encoding="utf-8"), "answer": output}
    spec = {
        "judge": 1,
        "name": "corpus",
        "checker": "exact",
        "limits": LIMITS,
        "imports": ["numpy"],
        "groups": {"all": {"cases": [case]}},
    }
    return json.dumps(spec, ensure_ascii=False)


def describe_failure(result):
    lines = [f"{result.verdict}: {result.message}"]
    if details := result.details:
        lines.append(f"outside the judge: {details.expected!r}")
        lines.append(f"inside the judge: {details.actual!r}")
        lines.append(details.traceback)
        lines.append(details.printed)
    return "\n".join(lines)


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_program_prints_the_same_inside_the_judge(confined, program, tmp_path):
    language = program.parent.name
    if language != "python":
        needs(TOOLCHAINS[language])
    expected = native_output(program, tmp_path)
    result = run_case(program.read_bytes(), spec_expecting(expected), name=program.name)
    assert result.verdict == "AC", describe_failure(result)


def test_the_corpus_is_large_and_covers_every_language():
    built_in = {"python"} | {language.name for language in judge_languages()}
    assert len(PROGRAMS) >= 100
    assert {program.parent.name for program in PROGRAMS} == built_in
