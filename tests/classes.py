"""A small problem, and a class with known scores in each LMS's layout."""

import io
import zipfile

from tests.conftest import write

PROBLEM = {
    "top/problem.yaml": """
        judge: 1
        name: top
        signature: {function: top, arguments: {values: "list[int]"}, returns: int}
        limits: {time: 400ms}
        groups:
          examples: {points: 20, public: true, cases: [{values: [1, 2, 3], answer: 3}]}
          secret: {points: 30, cases: [{values: [987654, 2], answer: 987654}]}
          large: {points: 50, generate: [{with: make, n: 300, count: 2}]}
        solutions: {right: reference}
    """,
    "top/problem.py": """
        from judge import hookimpl

        @hookimpl
        def judge_generators():
            return {"make": lambda random, n: {"values": [random.randint(1, 10**5) for _ in range(n - 1)] + [1]}}

        @hookimpl
        def judge_validate(arguments):
            assert arguments["values"] and min(arguments["values"]) >= 1
    """,
    "top/solutions/right.py": "def top(values): return max(values)",
}
RIGHT = "def top(values):\n    return sorted(values)[-1]\n"


def zipped(files, **options):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, **options) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


# Each student's file, its content, and the verdict and score that it earns.
CLASS = {
    "right": ("top.py", RIGHT, "AC", 100),
    "wrong": ("top.py", "def top(values): return values[-1]", "WA", 20),
    "slow": ("top.py", "def top(values):\n    while len(values) > 99: pass\n    return max(values)", "TLE", 50),
    "looping": ("top.py", "def top(values):\n    while True: pass", "TLE", 0),
    "crashing": ("top.py", "def top(values): return max(values) // (len(values) != 2)", "RTE", 70),
    "empty": ("top.py", "", "CE", 0),
    "misnamed": ("My Homework (final).PY.txt", RIGHT, "AC", 100),
    "utf16": ("top.py", RIGHT.replace("\n", "\r\n").encode("utf-16"), "AC", 100),
    "nested": (
        "hw.zip",
        zipped(
            {
                "__MACOSX/hw/._top.py": b"\0\5",
                "hw/inner.zip": zipped(
                    {"é/main.py": "from pick import best\ndef top(v): return best(v)", "é/pick.py": "best = max"}
                ),
                "hw/report.pdf": "%PDF",
            }
        ),
        "AC",
        100,
    ),
    "essay": ("essay.pdf", "%PDF", "CE", 0),
}
EXPECTED = {name: (verdict, score) for name, (_, _, verdict, score) in CLASS.items()}
NAMES = {
    "canvas": "{name}_{number}_9{number}_{file}",
    "moodle": "{name}_{number}_assignsubmission_file/{file}",
    "moodle-flat": "{name}_{number}_assignsubmission_file_{file}",
    "blackboard": "Home_work 1_{name}_attempt_2026-10-02-18-00-00_{file}",
    "plain": "all/{name}/{file}",
}


def download(layout):
    return {
        NAMES[layout].format(name=name, number=number, file=file): data
        for number, (name, (file, data, _, _)) in enumerate(CLASS.items(), 101)
    }


def write_class(layout="canvas"):
    write(PROBLEM | {"class.zip": zipped(download(layout))})


def scores(report):
    return {student["name"]: (student["verdict"], student["score"]) for student in report["students"]}
