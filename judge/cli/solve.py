"""`judge solve`."""

import sys

import click

from judge.cli import shared
from judge.model.files import read_stream
from judge.model.text import decode, printable
from judge.specs.textform import answer_line
from judge.workflows import solve as workflow


@click.command()
@shared.problem_argument("problem")
@shared.solution_argument("solution", required=False)
@shared.time_limit_option
@shared.memory_limit_option
@shared.option(
    "--decimals", type=click.IntRange(0, 17), metavar="N", help="Round floats, so that diff can compare them."
)
@shared.option("--one-line", is_flag=True, help="Print the answer, or the verdict of a failure, as exactly one line.")
def solve(
    problem: str,
    solution: str | None,
    time_limit: float | None,
    memory_limit: float | None,
    decimals: int | None,
    one_line: bool,
) -> int:
    """Read one input on stdin and print a solution's answer.

    The default SOLUTION is the reference. The answer is not checked.

    \b
    Example:
      echo --M- -MM- ---- ---- | judge solve landmines
    """
    context = shared.new_context()
    loaded = context.load(problem)
    chosen = workflow.choose(context, loaded, solution)
    if sys.stdin.isatty():
        shared.notify("type the input, then Ctrl-D")
    text = decode(read_stream(sys.stdin.buffer, "stdin"))
    result = workflow.solve(context, loaded, chosen, text, time_limit, memory_limit)
    if result.verdict != "AC":
        from judge.reports import results, terminal  # only a failure needs them

        lines = results.explain(result, with_input=False)
        shared.emit("\n".join([f"{printable(chosen.name)}: {terminal.verdict(result.verdict)}", *lines]), err=True)
        if one_line:
            shared.emit(f"{result.verdict}: {result.message}")
        return 3 if result.verdict == "JE" else 1
    if result.details and result.details.printed:
        shared.emit(result.details.printed, err=True)
    shared.emit(answer_line(result.answer, decimals, one_line))
    return 0
