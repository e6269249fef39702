"""The site makes again whatever its own cache loses."""

import contextlib
import os
import shutil

import pytest

from tests.conftest import write
from tests.site.courses import DOUBLE, RIGHT, assignment, replace_in
from tests.site.visitors import until


@pytest.fixture
def site(serving):
    with serving({name: assignment(name) for name in ("hw", "spare")}) as site:
        yield site


@pytest.mark.parametrize("lost", ["kit", "problem", "the end of the bundle"])
def test_what_the_sites_cache_has_lost_in_part_is_made_again(serving, lost, tmp_path):
    """As when it was deleted while the site was writing to it."""
    with serving(env={"JUDGE_CACHE": str(tmp_path / "cache")}) as site:
        entries = {path: path.read_bytes() for path in site.folder.glob("site/cache/v1/??/*")}
        [kit] = [path for path in entries if path.name == site.value("select kit from course_assignment")]
        [bundle] = [path for path, data in entries.items() if b"LoadedAssignment" in data]
        if lost == "kit":
            kit.unlink()
        elif lost == "problem":
            shutil.rmtree(tmp_path / "cache")
            for path in entries.keys() - {kit, bundle}:
                path.unlink()
        else:
            bundle.write_bytes(entries[bundle][:-1])
        assert site.program("101").judged("hw", RIGHT)["score"] == 100
        until(lambda: site.visitor("101").get("/assignments/hw/kit.zip").status == 200)


def trouble_of(site):
    return site.value("select trouble from course_assignment")


@contextlib.contextmanager
def cache_deleted_under_each_load(site, tmp_path):
    # A folder that is deleted while it is held open can be seen, but not written to.
    (tmp_path / "deleted").mkdir()
    held_folder = os.open(tmp_path / "deleted", os.O_RDONLY)
    (tmp_path / "deleted").rmdir()
    kit_folder = site.folder / "site/cache/v1" / site.value("select kit from course_assignment")[:2]
    preparer = site.child("preparer")
    preparer.suspend()
    shutil.rmtree(kit_folder)
    kit_folder.symlink_to(f"/proc/{os.getpid()}/fd/{held_folder}")
    preparer.resume()
    yield
    kit_folder.unlink()
    os.close(held_folder)


def test_a_load_is_tried_again_if_the_cache_was_deleted_under_it(serving, tmp_path):
    with serving() as site:
        with cache_deleted_under_each_load(site, tmp_path):
            until(lambda: "No such file" in trouble_of(site))
        until(lambda: not trouble_of(site))
        assert site.visitor("101").get("/assignments/hw/kit.zip").status == 200


def test_a_problem_outside_the_course_is_still_watched_after_such_a_load(serving, tmp_path):
    spec = tmp_path / "outside/problem.yaml"
    write({"outside/problem.yaml": DOUBLE}, tmp_path)
    with serving({"hw": assignment("Homework", problems=f"{{{spec.parent}: 100}}")}) as site:
        with cache_deleted_under_each_load(site, tmp_path):
            until(lambda: "No such file" in trouble_of(site))
            replace_in(spec, "judge: 1", "judge: [")
            until(lambda: "problem.yaml" in trouble_of(site))
        replace_in(spec, "judge: [", "judge: 1")
        until(lambda: not trouble_of(site))
        assert site.visitor("101").get("/assignments/hw/kit.zip").status == 200


def test_the_sites_cache_may_be_deleted(site):
    shutil.rmtree(site.folder / "site/cache", ignore_errors=True)
    site.child("grader").kill()
    assert site.program("101").judged("spare", RIGHT)["score"] == 100
    until(lambda: site.visitor("101").get("/assignments/spare/kit.zip").status == 200)
    with site.editing("spare"):
        replace_in(site.folder / "spare.yaml", "./double", "./gone")
    assert "gone: there is no such folder" in site.visitor("ta").get("/").text
    replace_in(site.folder / "double/problem.yaml", "judge: 1", "judge: [")
    shutil.rmtree(site.folder / "site/cache", ignore_errors=True)
    until(lambda: "so uploads wait until this is mended" in site.visitor("ta").get("/").text)
