"""Writes tests.sh and answers.txt, with answers from the oracles: python -m tests.course_files"""

from fractions import Fraction
from pathlib import Path

from judge import Random
from problems.deduction import problem as deduction_problem
from problems.landmines import families
from problems.probability import problem as probability_problem
from tests.oracles import ARTICLE_CORNER, count_layouts, mark_certain, simulate_landmines, sweep_landmines

ROOT = Path(__file__).parent.parent


def landmines():
    examples = ["--M --- M--", "-M- -M- --M", "--M- -MM- ---- ----", "----- --M-M ----- -M--- ---M-"]
    layouts = [text.split() for text in [*examples, "-", "--M", "- - M", "---"]]
    random, kinds = Random(2005), families.ALL[:5]
    layouts += [kinds[i % 5](random, 9 + i * i // 12)["layout"] for i in range(86)]
    for layout in layouts:
        yield " ".join(layout), simulate_landmines(layout)
    large = [kind(random, 50_000, rows=200) for kind in kinds[1:]]
    large += [families.thin(random, 50_000), families.thin(random, 50_000, upright=True)]
    for case in large:
        yield " ".join(case["layout"]), sweep_landmines(case["layout"])


def _quoted(case, *numbers):
    return " ".join(
        ["-1" if case[name] is None else str(case[name]) for name in numbers] + [f"'{row}'" for row in case["board"]]
    )


def deduction():
    random, kinds = Random(1999), deduction_problem.judge_generators()
    cases = [{"board": ["#####", "11211", "00000"], "total_mines": None}]
    cases += [
        kinds[step](random, cells, few=True) for step in ("singles", "pairs", "chains", "total") for cells in (20, 36)
    ]
    for case in [*cases, kinds["pockets"](random)]:
        chances, _ = count_layouts(case["board"], case["total_mines"])
        yield _quoted(case, "total_mines"), " ".join(mark_certain(case["board"], chances))


def probability():
    random, kinds = Random(1999), probability_problem
    cases = [kinds.lone(random), kinds.regions(random), kinds.regions(random)]
    cases += [family(random, cells) for family in (kinds.region, kinds.no_total) for cells in (25, 36)]
    cases += [{"board": ARTICLE_CORNER, "total_mines": total, "density": None} for total in (8, 9, 10)]
    for case in cases:
        chances, _ = count_layouts(
            case["board"], case["total_mines"], case["density"] and Fraction(str(case["density"]))
        )
        # On a rounding boundary, a right answer could print either way.
        assert all(abs(chance * 10**6 % 1 - Fraction(1, 2)) > 0.01 for chance in chances.values())
        flat = [chances.get((r, c), seen == "F") for r, row in enumerate(case["board"]) for c, seen in enumerate(row)]
        yield _quoted(case, "total_mines", "density"), " ".join(f"{float(chance):.6f}" for chance in flat)


def texts():
    commands, answers = [], []
    for problem in [landmines, deduction, probability]:
        for index, (words, answer) in enumerate(problem()):
            commands.append(f"echo {words} | sh bin/try {problem.__name__}{' --announce' * (index == 0)}\n")
            answers.append(f"{answer}\n")
    return {"tests.sh": "".join(commands), "answers.txt": "".join(answers)}


if __name__ == "__main__":
    for name, text in texts().items():
        (ROOT / name).write_text(text)
