"""Fixtures for real Chromium."""

import shutil
from pathlib import Path

import pytest

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1>"
QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright  # slow to import

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET.split())


@pytest.fixture
def visit(browser):
    """Opens a page, on a phone by default, and holds it to what every page promises."""
    context = browser.new_context()
    complaints = []

    def open_page(path, width=375):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 700})
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", lambda request: is_followed_link(request) or complaints.append(request.url))
        page.goto(Path(path).absolute().as_uri())
        assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        light = page.evaluate("getComputedStyle(document.body).backgroundColor")
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
        return page

    yield open_page
    context.close()
    assert complaints == []


def is_followed_link(request):
    return request.is_navigation_request() and request.url.startswith("file:") and not request.frame.parent_frame
