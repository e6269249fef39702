"""Writes tests.sh and answers.txt, with answers from the oracles: python -m tests.course_files"""

from pathlib import Path

from judge import Random
from problems.landmines import families
from tests.oracles import simulate_landmines, sweep_landmines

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


def texts():
    commands, answers = [], []
    for problem in [landmines]:
        for index, (words, answer) in enumerate(problem()):
            commands.append(f"echo {words} | sh bin/try {problem.__name__}{' --announce' * (index == 0)}\n")
            answers.append(f"{answer}\n")
    return {"tests.sh": "".join(commands), "answers.txt": "".join(answers)}


if __name__ == "__main__":
    for name, text in texts().items():
        (ROOT / name).write_text(text)
