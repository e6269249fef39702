"""A loaded assignment, kept so that the grader needs none of the course's files, which may be broken by then."""

import pickle

import judge
from judge.grading.loaded_assignment import LoadedAssignment, store_entries
from judge.grading.recording import setup_of
from judge.judging.context import Context
from judge.model import transfer
from judge.model.store import Store, cache_key


def version_of(loaded: LoadedAssignment) -> str:
    """It changes with whatever verdicts depend on, and not with points, titles or statements."""
    problems = [
        (
            assigned.problem.digest,
            setup_of(assigned).groups,
            [group.public for group in assigned.problem.groups],
            assigned.problem.common_limits(),
            assigned.problem.language_limits,
            assigned.criteria.names,
        )
        for assigned in loaded.problems
    ]
    return cache_key(problems, loaded.languages)[:16]


def keep_bundle(context: Context, site_cache: Store, loaded: LoadedAssignment) -> None:
    names = store_entries(context, loaded)
    _copy(_missing_from(site_cache, names), context.store, site_cache)
    site_cache.remember(_key(version_of(loaded)), pickle.dumps((loaded, names)))


def open_bundle(context: Context, site_cache: Store, version: str) -> LoadedAssignment | None:
    """None if it is not there, as after an upgrade until the preparer has come to it.

    One that is damaged, or has lost a part, is removed. The preparer then sees that it must be made again.
    """
    pickled = site_cache.recall(_key(version))
    if pickled is None:
        site_cache.forget(_key(version))
        return None
    bundle: tuple[LoadedAssignment, list[str]] = pickle.loads(pickled)
    loaded, names = bundle
    needed_names = _missing_from(context.store, names)
    if _missing_from(site_cache, needed_names):
        site_cache.forget(_key(version))
        return None
    _copy(needed_names, site_cache, context.store)
    return loaded


def has_bundle(site_cache: Store, version: str) -> bool:
    return site_cache.has(_key(version))


def _key(version: str) -> str:
    return cache_key("bundle", judge.__version__, version)


def _missing_from(store: Store, names: list[str]) -> list[str]:
    return [name for name in names if not transfer.is_present(store, name)]


def _copy(names: list[str], source: Store, target: Store) -> None:
    for name in names:
        transfer.unload(target, name, transfer.load(source, name))
