"""Gives each group of tests its cases, by asking pytest which tests its file has. The answer is cached."""

import sys
from dataclasses import replace

import msgspec
from msgspec import structs

import judge
from judge.judging.loaded_problem import LoadedProblem
from judge.judging.problem_code import ProblemCode
from judge.judging.unit_tests.host import patience_seconds, warm_host
from judge.judging.unit_tests.protocol import ListedTest, Order, Report
from judge.judging.unit_tests.verdicts import broken_test_message
from judge.model.cases import Case
from judge.model.errors import JudgeError
from judge.model.store import Store, cache_key
from judge.model.text import clip, printable
from judge.specs.problem import Group, Problem
from judge.specs.schema import MAX_CASES

_MAX_NAME_CHARACTERS = 120


def with_listed_tests(problem: Problem, store: Store, code: ProblemCode) -> Problem:
    """A group whose file is broken keeps one case, which gives every solution JE."""
    groups = [_with_cases(group, problem, store, code) if group.suite else group for group in problem.groups]
    return replace(problem, groups=groups)


def _with_cases(group: Group, problem: Problem, store: Store, code: ProblemCode) -> Group:
    assert group.suite
    file = group.suite.file
    whole_file = Case(f"{group.name}/{file}", group.name, place=problem.spec.find("groups", group.name, "tests").place)
    key = cache_key("tests", judge.__version__, sys.version, group.suite.stored, file, problem.definition.module)
    if cached := store.recall(key):
        tests = msgspec.json.decode(cached, type=list[ListedTest])
    else:
        try:
            tests = code.ask(_list_tests, group.suite.stored.digest, file)
        except JudgeError as error:
            return replace(group, cases=[structs.replace(whole_file, arguments={"broken": str(error)})])
        store.remember(key, msgspec.json.encode(tests))
    cases: dict[str, Case] = {}
    for number, test in enumerate(tests, 1):
        name = f"{group.name}/{clip(printable(test.name), _MAX_NAME_CHARACTERS)}"
        if name in cases:
            name += f"-{number}"
        arguments = {"suite": group.suite.stored, "file": file, **structs.asdict(test.address)}
        cases[name] = structs.replace(whole_file, name=name, arguments=arguments)
    return replace(group, cases=list(cases.values()))


def _list_tests(problem: LoadedProblem, suite: str, file: str) -> list[ListedTest]:
    patience = patience_seconds()
    order = Order(task="list", module=problem.definition.module, file=file)
    with warm_host().start(order, problem.store.file(suite)) as tester:
        report = tester.report(patience) or Report("broken", f"importing it took more than {patience:g} s")
    if report.ending != "passed":
        raise JudgeError(broken_test_message(report, file))
    if len(report.tests) > MAX_CASES:
        raise JudgeError(f"{file} has more than {MAX_CASES:,} tests")
    return report.tests
