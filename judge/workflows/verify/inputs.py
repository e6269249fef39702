"""The checks of the cases themselves: valid, repeatable and varied."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from judge.extensions import Extensions
from judge.judging.cases import fingerprint
from judge.judging.outcomes import as_text
from judge.model import longtext
from judge.model.cases import Case
from judge.model.definition import Definition
from judge.model.errors import InputError, JudgeError
from judge.model.store import Store
from judge.model.text import clip, count_of
from judge.specs.hooks import Hooks
from judge.specs.problem import Problem
from judge.workflows.context import Context
from judge.workflows.verify.findings import Check, judged

_LEAST_GROUP = 3


def check_inputs(context: Context, problem: Problem) -> list[Check]:
    """Each case is made here, and again in an interpreter whose sets and hashes are in another order."""
    hooks, generated = context.worker.open(problem.digest), [case for case in problem.cases if case.generator]
    environment = os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    request = context.store.put(generated)
    command = [sys.executable, "-m", __name__, str(context.store.root.parent), problem.digest, request]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment, cwd="/") as twin:
        invalid, made = [], []
        for case in problem.cases:
            try:
                arguments = context.worker.arguments(case)
                if not case.generator:
                    hooks.validate(arguments)
            except (InputError, JudgeError) as error:
                invalid.append(f"{case.name} ({case.place}): {getattr(error, 'cause', error)}")
            else:
                made += [fingerprint(arguments)] * bool(case.generator)
        if invalid:
            twin.kill()
            return [judged("valid", invalid, "", f"{count_of(len(invalid), 'case')} not allowed")]
        again = twin.communicate()[0].decode().split()
    if len(again) != len(made):
        again += ["it could not be made again"] * len(made)
    differing = [
        f"{c.name}: {c.generator}" for c, one, other in zip(generated, made, again, strict=False) if one != other
    ]
    valid = Check("valid", "ok", f"all {count_of(len(problem.cases), 'case')} pass the validator")
    if not hooks.has_validator:
        valid = Check("valid", "warning", "there is no validator: define judge_validate in problem.py")
    bad = "a seed gives different cases: take all randomness from `random`, and sort sets before use"
    repeats = judged("repeatable", differing, f"{count_of(len(made), 'generated case')} came out the same twice", bad)
    return [valid, *([repeats] if generated else [])]


def check_variety(context: Context, problem: Problem) -> Check:
    weak, worker = [], context.worker
    worker.open(problem.digest)
    try:
        for group in problem.groups:
            answers, inputs = Counter[tuple[str, str]](), Counter[str]()
            for case in group.cases:
                arguments = worker.arguments(case)
                answer = as_text(worker.answer(case, arguments))
                answers[fingerprint(answer), clip(longtext.preview(answer).replace("\n", " "), 30)] += 1
                inputs[fingerprint([arguments, case.args])] += 1
            [((_, common), passes)], total = answers.most_common(1), len(group.cases)
            # Of two possible answers one is always the more common.
            if (
                total >= _LEAST_GROUP
                and passes > total * (0.8 if len(answers) == 2 else 0.5)
                and not problem.interactive
            ):
                weak.append(f"{group.name}: the constant answer {common} passes {passes:,} of {total:,} cases")
            if len(inputs) < total:
                weak.append(f"{group.name}: {total - len(inputs):,} of {total:,} cases repeat an input")
    finally:
        worker.close()
    good = "no group repeats an input, or gives most of its cases to a constant answer"
    return judged("varied", weak, good, "some groups are weak", "warning")


def _print_digests(cache: str, problem: str, request: str) -> None:
    store = Store(Path(cache))
    hooks = Hooks(store.get(problem, Definition), store, Extensions())
    for case in store.get(request, list[Case]):
        assert case.generator
        print(fingerprint(hooks.generate(case.generator, case.seed)))


if __name__ == "__main__":
    _print_digests(*sys.argv[1:])
