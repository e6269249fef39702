"""A failing input that a student may see. None is ever derived from a hidden case."""

from types import UnionType

from msgspec import UNSET
from msgspec.structs import replace

from judge.judging.cases import fingerprint
from judge.judging.errands import Errand
from judge.judging.hunt import Effort, hunt
from judge.judging.outcomes import smallest
from judge.judging.scoring import GroupResult
from judge.judging.shrinking.search import Budget, can_shrink, shrink
from judge.model.cases import Case
from judge.model.jobs import Job
from judge.model.results import FAILURES, CaseResult, Details
from judge.model.signature import Arguments, python_type
from judge.model.store import cache_key, seed_from
from judge.specs.families import small_families
from judge.specs.problem import Problem
from judge.workflows.context import Context
from judge.workflows.grading.marking import Marking
from judge.workflows.grading.records import lean

FRESH_CASES, FRESH_SIZE = 100, 2000
_BUDGET = Budget(runs=150, seconds=5)


class Examples:
    def __init__(self, context: Context, problem: Problem, seed: int) -> None:
        self.problem, self.hooks = problem, context.worker.open(problem.digest)
        definition = problem.definition
        self.can_probe = bool(definition.reference and not definition.move and not problem.interactive)
        self.can_shrink = self.can_probe and self.hooks.has_validator and bool(definition.signature.function)
        self.families = small_families(problem, self.hooks, FRESH_SIZE)
        self.effort = Effort(FRESH_CASES, None, seed_from("examples", seed))
        inputs: dict[bool, set[str]] = {True: set(), False: set()}
        for group in problem.groups if self.can_probe else ():
            inputs[group.public].update(fingerprint(context.worker.arguments(case)) for case in group.cases)
        self.hidden = inputs[False] - inputs[True]
        self.terms = cache_key(self.effort, sorted(self.hidden))

    def is_hidden(self, arguments: Arguments) -> bool:
        return fingerprint(arguments) in self.hidden

    def find(self, marking: Marking) -> Errand[CaseResult | None]:
        groups = marking.groups()
        failed = [case for group in groups for case in group.cases if case.verdict in FAILURES]
        if not failed or any(case.verdict == "JE" for case in failed):
            return None
        if failed[0].verdict == "CE" and not failed[0].memory_kb:
            return replace(failed[0], details=_compiler_words(failed[0]))  # it never ran, so it saw no case
        public = _smallest_public(groups)
        if not public and failed[0].verdict == "CE" and (loading := (yield from self._loading_error(marking))):
            return loading
        if (public and public.verdict not in ("WA", "RTE")) or not self.can_probe:
            return public
        if not public and not any(case.verdict in ("WA", "RTE", "CE") for case in failed):
            return None
        item = cache_key("example", public and public.details, self.terms)[:32]
        if kept := marking.records.recall(marking.run).get(item):
            return kept[0] if kept[0].verdict in FAILURES else public
        found = yield from self._search(marking, public)
        marking.records.remember(marking.run, [(item, found or CaseResult("", "", "AC"))])
        return lean(found) if found else public

    def _loading_error(self, marking: Marking) -> Errand[CaseResult | None]:
        """What goes wrong as the solution is loaded, on a blank input, so that it can tell nothing of a case."""
        definition = self.problem.definition
        if definition.move or definition.is_interactive:
            return None
        blank = {name: _blank(kind) for name, kind in definition.signature.arguments.items()}
        job = Job(self.problem.digest, marking.tasks[0].solution, [Case("", "", blank)], marking.limits, check=False)
        [[result]] = yield [job]
        return replace(result, details=_compiler_words(result)) if result.verdict == "CE" else None

    def _search(self, marking: Marking, public: CaseResult | None) -> Errand[CaseResult | None]:
        job, found = Job(self.problem.digest, marking.tasks[0].solution, [], marking.limits), None
        if public and self.can_shrink:
            case = next(case for case in self.problem.cases if case.name == public.name)
            [[found]] = yield [replace(job, cases=[replace(case, answer=UNSET)])]
        elif not public and self.families:
            hunted = (yield from hunt(job, self.families, self.effort, 1)).found
            found = replace(hunted.result, name="", group="") if hunted else None
        if not found or found.verdict not in ("WA", "RTE", "CE"):
            return None
        if self.can_shrink and can_shrink(found):
            shrunk = (yield from shrink(self.hooks, job, found, _BUDGET, barred=self.is_hidden)).result
            found = found if shrunk is found else replace(shrunk, name="", group="")
        return None if found.evidence and self.is_hidden(found.evidence.arguments) else found


def _blank(kind: str) -> object:
    """Zero, an empty text or list, or None."""
    wanted = python_type(kind)
    return None if isinstance(wanted, UnionType) else wanted()


def _compiler_words(result: CaseResult) -> Details | None:
    return result.details and Details(traceback=result.details.traceback, hint=result.details.hint)


def _smallest_public(groups: list[GroupResult]) -> CaseResult | None:
    failed = [case for group in groups if group.group.public for case in group.cases if case.verdict in FAILURES]
    return smallest(failed) or next(iter(failed), None)
