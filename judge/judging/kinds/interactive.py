"""Interactive: a program talks with the problem's interactor, which is a Kattis output validator."""

from collections.abc import Mapping
from typing import ClassVar

from msgspec import UNSET, structs

from judge.execution.runners import Runner
from judge.judging.kinds.base import Refusal
from judge.judging.kinds.text import TextKind
from judge.judging.trials.attempt import Attempt, CaseRun, Fault
from judge.judging.trials.faults import diagnose
from judge.model.results import Judgement
from judge.specs.schema import Spec

_TRANSCRIBING_SECONDS = 1


class InteractiveKind(TextKind):
    name = "interactive"
    precedence = 1
    program_task = "talks with the judge on stdin and stdout"
    is_dialogue = True
    refusals: ClassVar[Mapping[str, Refusal]] = {
        "solve": Refusal("is interactive, and has no single answer", "Use run."),
        "stress": Refusal("is interactive, so no solution can give its answers", "Use run."),
        "scale": Refusal("is a dialogue, whose length does not follow from its size"),
    }

    def fits(self, spec: Spec) -> bool:
        return spec.checker_program is not None and spec.checker_program.protocol == "interactive"

    def run(self, run: CaseRun) -> Attempt:
        if run.expected is UNSET:  # it is the reference, which is to write the case's answer file
            return super().run(run)
        assert run.definition.checker_program
        with run.helpers.helper(run.definition.checker_program.source, "checker") as interactor:
            return self._interact(run, interactor)

    def _interact(self, run: CaseRun, interactor: Runner) -> Attempt:
        """A rejection that comes first gives WA, whatever the solution does next. Otherwise its own fault wins."""
        # Every kind is imported at start-up, and few problems need these.
        from judge.execution.dialogue import Party, converse, transcribe
        from judge.judging.trials import checker_programs

        def interactor_party() -> Party:
            stdin = self.write_input(run.hooks, run.arguments)
            arguments = checker_programs.prepare_kattis(interactor, run.case, stdin, run.expected)
            return Party(interactor, checker_programs.CHECKER_LIMITS, arguments)

        solution_party = Party(run.runner, run.limits, run.case.args)
        with converse(solution_party, interactor_party(), checker_programs.KATTIS_ACCEPTED) as dialogue:
            outcome = dialogue.solution.finish()
            interactor_outcome = dialogue.interactor.finish()
            fault = None if dialogue.rejected_first else diagnose(outcome, run.runner, run.definition, run.limits)
            if fault and outcome.breach and outcome.breach != "idle":
                judgement = Judgement(None, 0)  # what the interactor makes of a cut-off dialogue does not matter
            else:
                judgement = checker_programs.kattis_judgement(interactor_outcome, interactor, run.case)
        if not fault and judgement.difference:
            fault = Fault("WA", judgement.difference)
        transcript = ""
        if fault:
            brief_limits = structs.replace(run.limits, time=min(run.limits.time, _TRANSCRIBING_SECONDS))
            transcript = transcribe(Party(run.runner, brief_limits, run.case.args), interactor_party())
        return Attempt(
            fault=fault,
            answer="",
            score=judgement.score,
            outcome=outcome,
            output=transcript,
            printed=outcome.stderr,
            was_accepted=interactor_outcome.status == checker_programs.KATTIS_ACCEPTED,
        )


KIND = InteractiveKind()
