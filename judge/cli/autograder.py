"""What an exported autograder runs: `prepare ROOT` as its image is built, and `grade ROOT` for each submission."""

import json
import os
import sys
from pathlib import Path

from judge.cli import shared
from judge.reports.gradescope import as_results
from judge.workflows.export import gradescope


def main(action: str, root: Path) -> None:
    os.environ["JUDGE_CACHE"] = str(root / "source" / "cache")
    context = shared.new_context()
    context.warn_if_unconfined()
    bundle, problems = gradescope.open_bundle(context, root / "source")
    if action == "prepare":
        gradescope.prepare(context, problems)
        return
    grade = gradescope.grade_one(context, bundle, problems, root / "submission", shared.progress)
    for concern in grade.concerns():
        shared.notify(concern)  # the staff see this, and students do not
    draft = root / "results" / "draft.json"
    draft.write_text(json.dumps(as_results(grade), indent=1))
    draft.replace(draft.with_name("results.json"))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
