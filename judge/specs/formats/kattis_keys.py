"""Goes through the keys of a Kattis package, so that none is passed over in silence."""

from judge.model.errors import closest_name, unknown_name
from judge.specs.formats.settings import Settings

_PROBLEM = """problem_format_version type name uuid version author credits source source_url license rights_owner
    embargo_until limits keywords languages allow_file_writing constants validation validator_flags grading scoring"""
_LIMITS = """time_multiplier time_multipliers time_safety_margin time_limit time_resolution memory output code
    compilation_time compilation_memory validation_time validation_memory validation_output validation_passes"""
_OUR_LIMITS = {
    "compilation_time": 30,
    "compilation_memory": 1024,
    "validation_time": 60,
    "validation_memory": 2048,
    "validation_output": 64,
}
_FOR_VALIDATORS = "args", "output_validator_args", "output_validator_flags"
_LEGACY_SCORING = "accept_score", "reject_score"
_MODERN_SCORING = "max_score", "score_aggregation", "require_pass"
_GRADING = *_FOR_VALIDATORS, *_LEGACY_SCORING, *_MODERN_SCORING, "on_reject", "grading", "grader_flags"
# These serve input validators, visualisers and people, and bear on no verdict.
_BESIDE_JUDGING = """input_validator_args input_validator_flags static_validator_args input_visualizer_args
    output_visualizer_args hint description full_feedback range"""


def of_problem(meta: Settings) -> list[str]:
    notes = [
        *meta.unknown_keys(_PROBLEM.split()),
        *meta.unknown_keys(_LIMITS.split(), "limits"),
        *meta.unknown_keys(["ac_to_time_limit", "time_limit_to_tle"], "limits", "time_multipliers"),
        *meta.note("is not enforced", "languages"),
        *meta.note("is not enforced", "limits", "code"),
        *meta.note("is not checked", "limits", "time_safety_margin"),
        *meta.note("is not checked", "limits", "time_multipliers", "time_limit_to_tle"),
    ]
    for name, ours in _OUR_LIMITS.items():
        if meta.get(float, "limits", name, default=0) > ours:
            notes += meta.note(f"is not honoured: the judge allows {ours}", "limits", name)
    if meta.get(float, "limits", "time_limit") == 0:
        notes += meta.note("is 0, and so counts as not given", "limits", "time_limit")
    if meta.get(str, "allow_file_writing", default="").lower() == "false":
        notes += meta.note("is not enforced: a solution may write in its own folder", "allow_file_writing")
    return notes


def of_data(settings: Settings, scoring: bool, by_legacy_rules: bool) -> list[str]:
    """For the settings of a group, or of one case."""
    notes = []
    for key in settings.keys():  # noqa: SIM118
        if key in _BESIDE_JUDGING.split():
            continue
        if scoring and key in ("scoring", *(_MODERN_SCORING if by_legacy_rules else _LEGACY_SCORING)):
            raise settings.refuse(f"'{key}', from another version of the format,", key)
        if key not in _GRADING and closest_name(key, _GRADING, cutoff=0.8):
            raise unknown_name("key", key, _GRADING, settings.root.find(key).place)
        if key not in _GRADING:
            notes += settings.note("is not known, and has no effect", key)
        elif not scoring and key in (*_LEGACY_SCORING, *_MODERN_SCORING):
            notes += settings.note("has no effect, since the problem's type is not 'scoring'", key)
    if settings.get(str, "on_reject", default="break") not in ("break", "continue"):
        raise settings.refuse(f"'on_reject: {settings.get(str, 'on_reject')}'", "on_reject")
    if settings.get(str, "grading", default="default") != "default":
        raise settings.refuse("a custom grader", "grading")
    if settings.get(str, "full_feedback", default="").lower() == "true" and "secret" in settings.root.file:
        notes += settings.note("is not honoured: 'grade' shows no secret case", "full_feedback")
    return notes
