"""What holds on every page: accessibility, phone width, "Copy as Python", and a URL prefix."""

import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.servers import free_port, serving

PAGES = ("Explore", "Smooth", "Compare", "Plan", "Learn")


def turn_to(app, name):
    app.page.click(f"#link-{name}")
    app.page.locator(f"#page-{name} .plots .annotation").first.wait_for()
    app.settle()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 360)])
def test_every_page_passes_axe_and_fits_the_window(visit, scheme, width):
    app, faults = visit(color_scheme=scheme, width=width), []
    for name in PAGES:
        turn_to(app, name)
        assert app.page.evaluate("document.documentElement.scrollWidth") == width
        for fault in Axe().run(app.page).response["violations"]:
            faults += [f"{name} {fault['id']}: {node['html'][:150]}" for node in fault["nodes"]]
    assert not faults, "\n".join(faults)


def test_copy_as_python_puts_lines_that_run_on_the_clipboard(visit):
    app = visit(permissions=["clipboard-read", "clipboard-write"])
    for name, result in zip(PAGES, ("fit", "curve", "comparisons", "staffing"), strict=False):
        turn_to(app, name)
        app.unfold("Download")
        app.page.get_by_role("button", name="Copy as Python").click()
        expect(app.page.locator("#script-text")).to_contain_text(f"\n{result} = ")
        app.shows("Copied", "#script-note")
        names = {}
        exec(app.page.evaluate("navigator.clipboard.readText()"), names)
        assert result in names
        app.page.click("#script-close")


def test_under_a_url_prefix(visit, tmp_path):
    port, file = free_port(), tmp_path / "numbers.csv"
    file.write_text("x\n" + "\n".join(str(i**0.5) for i in range(345)))
    command = [sys.executable, "-m", "gunicorn", "app:server", "-b", f"127.0.0.1:{port}"]
    with serving(command, port, tmp_path, prefix="/calls/") as url:
        app = visit(f"{url}?bins=48")
        expect(app.page.locator("#bins")).to_have_value("48")
        for name in (*PAGES[1:], PAGES[0]):
            turn_to(app, name)
            assert app.page.url.startswith(url)
        app.choose_files(file)
        app.shows("345")
        app.page.close()
