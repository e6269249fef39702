"""Reading a class: layouts, archives, finding the solution, lateness and gradebooks. Nothing is judged here."""

import gzip
import io
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest

from judge import InputError
from judge.extensions import Extensions
from judge.grading.assignment import Part, load_assignment
from judge.grading.files import archives
from judge.grading.files.finding import Finder
from judge.grading.files.unpacking import unpack
from judge.grading.lms.download import recognise
from judge.grading.lms.gradebook import Gradebook
from judge.grading.lms.student import Student
from judge.grading.loaded_assignment import criteria_for
from judge.grading.policy import adjustments_for
from tests.classes import zipped
from tests.conftest import ROOT, new_context, write

CODE = [".py", ".js", ".cpp", ".java"]
PLUGIN = "def num_clear(layout): return 1\n"


def read(files):
    return recognise(archives.in_zip(zipfile.ZipFile(io.BytesIO(zipped(files)))), True)


def described(files):
    return [(student.id, student.name, student.late, code_paths(student)) for student in read(files).students]


def code_paths(student):
    return [file.path for file in unpack(student.files, CODE).files]


def test_canvas_names():
    names = [
        "de_la_cruzjosé_LATE_12_900_1_2_main-1.py",
        "doe_13_901_a.py",
        "doe_13_950_a-2.py",
        "doe_14_902_x.tar-1.gz",
    ]
    names += ["LATE_anon_Ab3xZ_903_b.py", "roe_15_text.html", "dropped-in.py", "__MACOSX/._doe_13_901_a.py"]
    files = dict.fromkeys(names, "") | {"doe_14_902_x.tar-1.gz": tarred({"c.py": b""})}
    assert described({f"submissions/{name}": data for name, data in files.items()}) == [
        ("Ab3xZ", "anonymous Ab3xZ", True, ["b.py"]),
        ("12", "de_la_cruzjosé", True, ["1_2_main.py"]),
        ("13", "doe", False, ["a-2.py", "a.py"]),
        ("14", "doe", False, ["x/c.py"]),
        ("dropped-in", "dropped-in", False, ["dropped-in.py"]),
        ("15", "roe", False, []),
    ]


def test_blackboard_takes_the_latest_attempt_and_the_name_on_the_receipt():
    files = {f"HW_1_s_{user}_attempt_2026-10-0{day}-10-00-00_{day}.py": "" for user in "ab" for day in (2, 1)}
    files |= {f"HW_1_s_{user}_attempt_2026-10-02-10-00-00.txt": f"Name: Student {user} (s_{user})\n" for user in "ab"}
    assert described(files) == [("s_a", "Student a", False, ["2.py"]), ("s_b", "Student b", False, ["2.py"])]


def test_plain_students_and_an_empty_folder():
    assert described({"a.py": "", "a.pdf": "", "A.py": "", "b/": "", "c.tar.gz": tarred({"./x.py": b""})}) == [
        ("A", "A", False, ["A.py"]),
        ("a", "a", False, ["a.py"]),
        ("b", "b", False, []),
        ("c", "c", False, ["c/x.py"]),
    ]


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size, info.type = len(data or b""), tarfile.SYMTYPE if data is None else tarfile.REGTYPE
            archive.addfile(info, io.BytesIO(data or b""))
    return packed.getvalue()


def link():
    info = zipfile.ZipInfo("x.py")
    info.external_attr = stat.S_IFLNK << 16
    return zipped({info: "../canary"})


def encrypted():
    data = bytearray(zipped({"x.py": "1"}))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "note"),
    [
        (lambda: zipped({"x.py": "1" * 99})[:-30], "bad.zip is corrupt"),
        (lambda: zipped({"x.py": PLUGIN * 9}).replace(b"x.py", b"y.py", 1), "bad/x.py is corrupt"),
        (lambda: b"", "bad.zip is corrupt"),
        (encrypted, "bad/x.py is encrypted"),
        (link, "bad/x.py is a link"),
        (lambda: tarred({"x.py": None}), "bad/x.py is a link"),
        (lambda: zipped({"../x.py": "1"}), "leads out of its archive"),
        (lambda: tarred({"/x.py": b"1"}), "leads out of its archive"),
        (lambda: zipped({"x.py": bytes(17 << 20)}), "past the limit of 16 MB"),
        (lambda: gzip.compress(bytes(65 << 20), 1), "past the size limit"),
        (
            lambda: zipped({"1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"x.py": ""})})})}),
            "nested more than 3 deep",
        ),
        (lambda: b"Rar!\x1a", "only zip and tar"),
    ],
    ids=range(12),
)
def test_a_bad_archive_costs_only_a_note(make, note):
    students = read({"a/bad.zip": make(), "a/ok.py": "", "b/ok.py": ""}).students
    one, two = (unpack(student.files, CODE) for student in students)
    assert ([file.path for file in one.files], len(one.troubles), two.troubles) == (["ok.py"], 1, [])
    assert note in one.troubles[0]


def test_a_link_in_a_folder_is_not_followed():
    write({"class/a/x.py": PLUGIN})
    Path("class/b").mkdir()
    Path("class/b/x.py").symlink_to("../a/x.py")
    _, copier = recognise(archives.in_folder(Path("class"), set()), False).students
    unpacked = unpack(copier.files, CODE)
    assert unpacked.files == []
    assert unpacked.troubles == ["x.py is a link, which is not followed"]


@pytest.fixture(scope="module")
def landmines():
    return criteria_for(Part("landmines", "landmines"), new_context().load("landmines"))


BARE_CLASS = "class LandMines { int numClear(); };"


@pytest.mark.parametrize(
    ("files", "found", "doubt"),
    [
        ({"a.py": PLUGIN, "test_a.py": "import a\n" + PLUGIN, "plot.py": "input()"}, ["a.py"], ""),
        ({"main.py": "from sol import num_clear\ninput()", "sol.py": PLUGIN}, ["sol.py"], ""),
        ({"run.py": "import util\nutil.go()", "util.py": "def go(): input()"}, ["run.py", "util.py"], ""),
        ({"homework": PLUGIN, "README.txt": "see homework"}, ["homework"], ""),
        ({"old.py": PLUGIN + "# 1", "landmines.py": PLUGIN}, ["landmines.py"], "any of landmines.py, old.py could be"),
        ({"x/a.py": PLUGIN, "y/a.py": PLUGIN}, ["x/a.py"], ""),
        ({"landmines.py": None, "mine.cpp": "int main() {}"}, ["mine.cpp"], ""),
        (
            {"main.cpp": '#include "L.cpp"\nint main() {}', "L.cpp": f'#include "u.h"\n{BARE_CLASS}', "u.h": ""},
            ["L.cpp", "u.h"],
            "",
        ),
        (
            {"Main.java": "class Main { void main() { Grid g; } }", "Grid.java": "class Grid {}"},
            ["Main.java", "Grid.java"],
            "",
        ),
        ({"test.py": PLUGIN, "scratch.py": "print(1)", "README.txt": PLUGIN}, ["test.py"], ""),
        ({"hw.py": "print(input())", "HwTest.py": "import hw", "tester.py": "import hw"}, ["hw.py"], ""),
        ({"hw.txt": "print(input())", **{f"cases/{n}.txt": "1" for n in range(1100)}}, ["hw.txt"], ""),
        ({"m.py": "import a.u, b.u\n" + PLUGIN, "a/u.py": "", "b/u.py": ""}, ["m.py", "a/u.py", "b/u.py"], ""),
        (
            {
                "a/M.java": "class M { void main() { U u; } }",
                "b/U.java": "class U {}",
                "a/MTest.java": "class MTest {}",
            },
            ["a/M.java", "b/U.java"],
            "",
        ),
        (
            {
                "m.cpp": "int f(); int main() { f(); }",
                "u.cpp": "int f() {}",
                "u_old.cpp": "int f() {}",
                "x.cpp": "oops",
            },
            ["m.cpp", "u.cpp"],
            "",
        ),
        ({"notes.txt": "I could not do it"}, [], "no source file"),
    ],
    ids=range(16),
)
def test_finding_the_solution(landmines, files, found, doubt):
    submitted = {f"s/{name}": landmines.starters[0] if text is None else text for name, text in files.items()}
    student = read(submitted | {"t/": ""}).students[0]
    choice = Finder(unpack(student.files, CODE).files, Extensions(), [landmines], []).find(landmines, [])
    assert ([file.path for file in choice.files], bool(choice.note), doubt in choice.note) == (found, bool(doubt), True)


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (
            {"a.py": "class Solution:\n  def prune(self, a, b, c): pass", "b.py": "class LRUCache: pass"},
            ["a.py", "b.py"],
        ),
        ({"a.cpp": "TreeNode* prune(TreeNode* t) noexcept {}", "b.cpp": "struct LRUCache {};"}, ["a.cpp", "b.cpp"]),
        ({"A.java": "class A { T prune(T t) throws E {} }", "B.java": "class LRUCache {}"}, ["A.java", "B.java"]),
        ({"a.js": "const prune = (t) => t", "b.js": "class LRUCache {}"}, ["a.js", "b.js"]),
        ({"a.cpp": "T prune(T t) {}", "try.cpp": "int main() {}", "b.py": "class LRUCache: pass"}, ["a.cpp", "b.py"]),
        ({"lru.cpp": "void prune() {} int main() { cin >> n; }", "prune.py": "input()"}, ["prune.py", "lru.cpp"]),
    ],
    ids=range(6),
)
def test_what_a_generated_driver_calls_says_which_problem_a_file_is_for(files, found):
    context = new_context()
    problems = [
        criteria_for(Part(name, name), context.load(str(ROOT / "examples" / name))) for name in ("prune", "lru")
    ]
    student = read({f"s/{name}": text for name, text in files.items()} | {"t/": ""}).students[0]
    finder = Finder(unpack(student.files, CODE).files, Extensions(), problems, [])
    choices = [finder.find(problem, []) for problem in problems]
    assert [(choice.files[0].path, choice.note) for choice in choices] == [(path, "") for path in found]


def penalties(late, times=None):
    write({"hw.yaml": f"assignment: 1\nproblems: [landmines]\nlate: {late}"} | ({"t.csv": times} if times else {}))
    students = [Student("1", "Student A", "canvas", late=True), Student("2", "Student B", "canvas")]
    by_student = adjustments_for(load_assignment("hw.yaml", Extensions()), students, 50).by_student
    return [adjustments.penalty for adjustments in by_student.values()]


PER_DAY = "{per_day: 10%, due: 2026-10-02 23:59, timestamps: t.csv"


@pytest.mark.parametrize(
    "times",
    [
        "id,submitted\n1,2026-10-04T00:00:00\n2,2026-10-02 23:59:59\n",
        "1,2026-10-04 00:00\r\n\r\n2,2026-09-30 10:00",
        "Times\n\nName;ID;Submitted at\nx;001;10/4/2026 12:00 AM\ny;2;9/30/2026 1:00 PM\n".encode("utf-16"),
        "Student\tDate\nA, Student\t04.10.2026 09:00\nstudent b\t-\n",
        "id,submission date,submission time\n1,2026-10-04,00:30\n2,2026-10-02,11:59 PM\n",
        "id,time\n1,4 Oct 2026 0h30\n2,2026-10-02 11.59pm\n",
        'Identifier,Last modified (submission)\nParticipant 1,"Sunday, 4 October 2026, 9:00 AM"\n',
    ],
    ids=range(7),
)
def test_timestamps_as_people_save_them(times):
    assert penalties(PER_DAY + "}", times) == [10, 0]


def test_other_late_policies():
    assert penalties("null") == [0, 0]
    assert penalties("{flat: 7}") == [7, 0]
    assert penalties("{flat: 7, extensions: {1: excused}}") == [0, 0]
    zoned = "id,time\n1,2026-10-03T04:00:00Z\n2,2026-10-03T03:59:00Z"
    assert penalties(PER_DAY + ", timezone: America/New_York}", zoned) == [5, 0]
    assert penalties(PER_DAY + ", timezone: America/New_York}", "id,time\n1,2026/10/03 2:00:00 AM GMT-4") == [5, 0]
    assert penalties("{flat: 1, due: 2026-10-02 17:00, timestamps: t.csv}", "id,date,time\n1,2026-10-02,10:00") == [
        0,
        0,
    ]
    assert penalties(PER_DAY + ", dates: day-first}", "id,time\n1,03/10/2026 10:00") == [5, 0]
    assert penalties(PER_DAY + ", extensions: {1: 2026-10-04}}", "id,time\n1,2026-10-04 22:00") == [0, 0]


@pytest.mark.parametrize(
    ("late", "times", "message"),
    [
        (PER_DAY + "}", "id,time\n\n1,03/10/2026 10:00", "t.csv:3: '03/10/2026 10:00' could have the day or the month"),
        (PER_DAY + "}", "id,time\n1,Friday 10:00", "t.csv:2: 'Friday 10:00' is not a whole date"),
        (PER_DAY + "}", "id,time\n1,2026-10-03T04:00Z", "t.csv:2: this time has a time zone"),
        (PER_DAY + "}", "id,time\n1,2026-10-03 10:00 AoE", "t.csv:2: the time zone AoE"),
        (PER_DAY + "}", "id,time\n1,26-10-03 10:00", "t.csv:2: '26-10-03 10:00' is not a whole date"),
        ("{per_day: 5}", None, "hw.yaml:3: this needs a due time"),
        ("{flat: lots}", None, "hw.yaml:3: 'lots' is not a penalty"),
        ("{falt: 5}", None, "Did you mean 'flat'?"),
    ],
    ids=range(8),
)
def test_a_bad_late_policy(late, times, message):
    with pytest.raises(InputError) as raised:
        penalties(late, times)
    assert message in str(raised.value)


CANVAS = (
    "Student|ID|SIS User ID|Section|Quiz (1)|Homework (2)|Current Score\r\n"
    "    Points Possible||||5#00|20#00|(read only)\r\n"
    '"É, Student"|1|2|"A|B"|4#50|{}|90#00\r\n'
    '"É, Student"|2|1|A|=1+1|{}|\r\n'
    '"C, Student"|3||A||EX|\r\n'
    '"D, Student"|4||A|||\r\n'
)


@pytest.mark.parametrize(
    ("encoding", "separator", "mark"),
    [
        ("utf-8", ",", "."),
        ("utf-8-sig", ";", ","),
        ("utf-16", "\t", "."),
        ("cp1252", ";", ","),
        ("utf-16-be", ",", "."),
    ],
)
def test_a_gradebook_changes_in_one_column_only(encoding, separator, mark):
    def saved(*grades):
        return CANVAS.format(*grades).replace("|", separator).replace("#", mark).encode(encoding)

    write({"book.csv": saved("", "")})
    book = Gradebook(Path("book.csv"), None, ["homework"])
    students = [Student(number, "éstudent", "canvas") for number in "1239"]
    filled = book.fill(students, {"1": 62.5, "2": 100, "3": 50, "9": 1}, 100)
    assert filled.data == saved("12#5", "20")
    assert filled.update.without_row == ["éstudent (9)"]
    assert filled.update.without_submission == ["D, Student (line 6)"]
    assert book.fill([], {}, 100).data == saved("", "")


@pytest.mark.parametrize(
    ("text", "student"),
    [
        ('Identifier,Full name,Status,Grade,Maximum Grade\n"Participant 7",S A,x,{},100.00\n', ("7", "S A", "moodle")),
        ("ID;Name;Status;Bewertung;Bestwertung;Geändert\nTeilnehmer/in7;S A;x;{};100,00;-\n", ("7", "S A", "moodle")),
        ('Username,Total [Pts: 9 Score] |1,HW [Total Pts: 100 Score] |2\n"sa","","{}"', ("SA", "?", "blackboard")),
        ("Student,ID,SIS Login ID,Section,HW (2)\nx,7,sa,1,{}\n", ("sa", "sa", "plain")),
        ('Student,ID,Section,HW (2)\n"Á, Student",5,1,{}\nOther,7,1,\n', ("7", "Student A", "moodle")),
        ("ID,Name,Section,Mark\n7,Other,x,\n8,Student A,y,{}\n", ("7", "Student A", "moodle")),
        ("Marks\n\nEmail,Score\nsa@example.com,{}\n", ("sa", "sa", "plain")),
    ],
    ids=range(7),
)
def test_other_gradebooks(text, student):
    write({"book.csv": text.format("")})
    book = Gradebook(Path("book.csv"), None, ["no such title"])
    filled = book.fill([Student(*student)], {student[0]: 75}, 100)
    assert filled.data.decode() == text.format(75)


def test_namesakes_are_not_guessed_and_neither_is_the_column():
    write({"book.csv": CANVAS.format("", "").replace("|", ",")})
    with pytest.raises(InputError, match=r"book.csv:1: .* --column: 'Quiz \(1\)', 'Homework \(2\)'"):
        Gradebook(Path("book.csv"), None, ["landmines"])
    filled = Gradebook(Path("book.csv"), "homework", []).fill([Student("x", "Student É", "plain")], {"x": 1}, 1)
    assert (filled.update.written, filled.update.without_row) == (0, ["Student É (x)"])


def test_a_column_with_other_data_is_not_taken():
    write({"book.csv": "Name,Group\nStudent A,x\n"})
    with pytest.raises(InputError, match="Choose with --column"):
        Gradebook(Path("book.csv"), None, ["landmines"])


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        ("s_2026_01_a.py s_2026_02_a.py README.md", "s_2026_01_a s_2026_02_a"),
        ("hw_1_101_a.py hw_1_102_a.py hw_1_103_a.py", "hw_1_101_a hw_1_102_a hw_1_103_a"),
        ("fall/hw/a/x.py fall/hw/b/x.py", "a b"),
        ("a_1_11_x.py b_2_22_x.py c_3_33_my_attempt_2026-10-02-18-00-00_x.py", "1 2 3"),
    ],
)
def test_names_that_mislead(names, ids):
    assert [student.id for student in read(dict.fromkeys(names.split(), "")).students] == ids.split()


def test_two_blackboard_downloads_make_one_student():
    files = {
        f"{title}_a_attempt_2026-10-0{day}-10-00-00.txt": "Name: A (a)" for day, title in enumerate(["HW", "H W"], 1)
    }
    assert [student.submitted.day for student in read(files).students] == [2]
