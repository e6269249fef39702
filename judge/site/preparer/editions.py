"""Loads an assignment from its files. Only if all of it is good does it replace what students have."""

import dataclasses
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec
from django.db import transaction
from django.db.models import F

import judge
from judge.extensions import Extensions
from judge.grading import assignment as assignment_file
from judge.grading.class_warnings import doubtful_answers
from judge.grading.course import ListedAssignment
from judge.grading.examples import ExampleFinder
from judge.grading.loaded_assignment import LoadedAssignment, load_problems, make_answers, with_time_limits
from judge.judging.context import Context, Listener
from judge.model.errors import InputError, JudgeError
from judge.model.files import find_ignoring_case
from judge.model.store import cache_key
from judge.model.text import printable
from judge.site.course import bundles, log, queue, regrades
from judge.site.course.statements import Statement
from judge.site.course.terms import Terms, terms_of
from judge.site.folder import SiteFolder
from judge.site.models import Assignment, Edition
from judge.site.preparer.file_changes import log_changes
from judge.site.preparer.stamps import Stamp, stamp_of
from judge.site.preparer.statement_pages import statement_of
from judge.site.preparer.terms_reading import read_terms
from judge.specs.problem_files import paths_of
from judge.workflows.export.kit import make_kit
from judge.workflows.export.wheel import zipped

NO_GOOD_VERSION = "\nIts last good version is no longer in site/cache, so uploads wait until this is mended."


def load_edition(
    folder: SiteFolder, extensions: Extensions, listed: ListedAssignment, timezone: str, last_stamp: Stamp | None
) -> Stamp:
    """Returns the stamp of the files that it must be loaded again for."""
    started_ns = time.time_ns()
    row = Assignment.objects.get(name=listed.name)
    listener = Listener()
    try:
        with Context(extensions, listener, jobs=1) as context:
            return _load(context, folder, row, listed, timezone, started_ns)
    except Exception as error:
        is_explained = isinstance(error, (InputError, JudgeError))
        trouble = printable(str(error) if is_explained else f"{type(error).__name__}: {error}")
        must_retry = _is_from_deleting_the_cache(error, folder)
    if row.revision and not must_retry and not bundles.has_bundle(folder.cache(), row.version):
        trouble += NO_GOOD_VERSION
    Assignment.objects.filter(pk=row.pk).update(trouble=trouble)
    # Nothing tells which file will mend it.
    paths = [folder.course, Path(listed.file).expanduser().parent, *(last_stamp.paths if last_stamp else [])]
    stamp = stamp_of(paths, folder.root, started_ns)
    return dataclasses.replace(stamp, digest="") if must_retry else stamp


def _is_from_deleting_the_cache(error: Exception, folder: SiteFolder) -> bool:
    """Making a folder gives FileExistsError if the folder is there at first, and has gone a moment later."""
    if not isinstance(error, (FileNotFoundError, FileExistsError)):
        return False
    return Path(str(error.filename)).is_relative_to(folder.cache_folder)


def _load(
    context: Context, folder: SiteFolder, row: Assignment, listed: ListedAssignment, timezone: str, started_ns: int
) -> Stamp:
    assignment = assignment_file.load_assignment(listed.file, context.extensions)
    loaded = load_problems(context, assignment, row.seed if assignment.seed is None else assignment.seed)
    terms, warnings = read_terms(assignment, loaded, timezone, context.extensions)
    make_answers(context, loaded)
    loaded = with_time_limits(context, loaded)
    problems = [assigned.problem for assigned in loaded.problems]
    warnings += doubtful_answers(context, problems)
    for problem in problems:
        ExampleFinder(context, problem, loaded.seed).can_search  # noqa: B018 (the grader then finds it in the cache)
    statements = [statement_of(context, problem, loaded.languages) for problem in problems]
    bundles.keep_bundle(context, folder.cache(), loaded)
    stamp = stamp_of(_files_of(assignment, loaded), folder.root, started_ns)
    kit = _kit(context, folder, _public_problems(assignment, loaded), listed.name, stamp)
    warnings = [printable(warning) for warning in dict.fromkeys(context.listener.notices + warnings)]
    _publish(row.pk, bundles.version_of(loaded), terms, statements, kit, warnings)
    return stamp


def _files_of(assignment: assignment_file.Assignment, loaded: LoadedAssignment) -> Iterator[Path]:
    if assignment.is_from_file:
        yield Path(assignment.root.file)
    if assignment.marks:
        yield assignment.marks
    if isinstance(assignment.teams, str):
        teams = assignment.folder / Path(assignment.teams).expanduser()
        yield find_ignoring_case(teams) or teams
    for assigned in loaded.problems:
        yield from paths_of(assigned.problem)


def _public_problems(assignment: assignment_file.Assignment, loaded: LoadedAssignment) -> assignment_file.Assignment:
    """A problem whose cases are all hidden has nothing for a kit."""
    pairs = zip(assignment.parts, loaded.problems, strict=True)
    parts = [part for part, assigned in pairs if any(group.public for group in assigned.problem.groups)]
    return dataclasses.replace(assignment, parts=parts, overrides={})


def _kit(context: Context, folder: SiteFolder, assignment: assignment_file.Assignment, name: str, stamp: Stamp) -> str:
    """Its name in the site's cache. It is made from the public seed, never from the assignment's."""
    if not assignment.parts:
        return ""
    key = cache_key("kit", judge.__version__, name, stamp.digest or time.time_ns())
    if folder.cache().recall(key) is None:
        try:
            kit = make_kit(context, assignment)
        except (InputError, JudgeError) as error:
            context.notify(f"students get no kit: {error}")
            return ""
        folder.cache().remember(key, zipped({f"{name}/{path}": data for path, data in kit.files.items()}))
    return key


@transaction.atomic
def _publish(key: int, version: str, terms: Terms, statements: list[Statement], kit: str, warnings: list[str]) -> None:
    row = Assignment.objects.select_for_update(no_key=True).get(pk=key)
    is_new_version = row.revision > 0 and row.version != version
    if row.revision:
        log_changes(row, terms_of(row), terms)
    encoded = {"terms": msgspec.json.encode(terms), "statements": msgspec.json.encode(statements)}
    Edition.objects.update_or_create(assignment=row, defaults=encoded)
    Assignment.objects.filter(pk=key).update(
        revision=F("revision") + 1, version=version, kit=kit, trouble="", warnings=warnings
    )
    if is_new_version:
        log.record(None, "the problems changed; new uploads are judged on them as they are now", row)
        if regrade := regrades.open_regrade(row):
            regrades.discard(regrade, None, why=", since the problems changed again")
        queue.retry_judge_errors(None, row)
