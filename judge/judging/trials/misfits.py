"""The words for a Python solution that lacks the function that is wanted, or has it in another form."""

from judge.execution.messages import Survey
from judge.judging.trials.attempt import Fault
from judge.model.errors import closest_name
from judge.model.signature import Interface, Signature, spellings


def misfit(cause: str, survey: Survey, interface: Interface) -> Fault:
    wanted = wanted_in_python(interface.signature)
    if interface.move:
        wanted += f", whose result has {interface.move.as_method()}"
    hint = misspelling(survey, interface) or _placement_hint(survey, interface.signature.name)
    return Fault("CE", f"{cause}. Wanted: {wanted}", hint)


def wanted_in_python(signature: Signature) -> str:
    """On one line."""
    if not signature.methods:
        return str(signature)
    parameters = {"__init__": signature.arguments} | {name: each.arguments for name, each in signature.methods.items()}
    methods = [f"{name}({', '.join(['self', *arguments])})" for name, arguments in parameters.items()]
    return f"class {signature.class_name} with {', '.join(methods)}"


def misspelling(survey: Survey, interface: Interface) -> str:
    """A question, if the solution defines a name that is close to one that it lacks."""
    wanted_names = [name for entry_point in interface.entry_points for name in entry_point.split(".")]
    wanted_names += interface.signature.methods
    if interface.move:
        wanted_names.append(interface.move.function)
    allowed_names = {spelling for name in interface.signature.methods for spelling in spellings(name)}
    other_names = [name for name in survey.defined if name not in wanted_names and name not in allowed_names]
    for wanted in wanted_names:
        if wanted not in survey.defined and (match := closest_name(wanted, other_names, cutoff=0.7)):
            return f"Is {match} meant to be {wanted}?"
    return ""


def _placement_hint(survey: Survey, function: str) -> str:
    if function in survey.defined and not survey.plugin:
        return f"{function} must be at the top level of the file, not inside a class or a function."
    if survey.plugin and survey.reads_input:
        return "To have the file run as a program on stdin instead, give that function or class another name."
    return ""
