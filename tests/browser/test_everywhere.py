"""What holds across the pages: copied code, a URL prefix and users' text."""

import sys

import numpy as np
from playwright.sync_api import expect

from rootunroot.teaching.simulate import call_log
from tests.servers import free_port, serving

PAGES = ("Explore", "Smooth", "Compare", "Plan", "Service", "Learn")


def turn_to(app, name):
    app.turn_to(name)
    app.page.locator(".plots .main-svg").first.wait_for()


def test_copy_as_python_puts_lines_that_run_on_the_clipboard(visit):
    app = visit(permissions=["clipboard-read", "clipboard-write"])
    for name, result in zip(
        PAGES, ("fit", "curve", "comparisons", "forecast", "service"), strict=False
    ):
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


def test_names_that_look_like_markup_stay_text(app, tmp_path):
    marked = "<img src=x id=made>"
    log = call_log().select_dtypes("datetime").iloc[:, :1]
    log[marked] = np.resize([f"{marked}1", f"{marked}'; --"], len(log))
    log.to_csv(file := tmp_path / "=1+1 &amp;.csv", index=False)
    app.choose_files(file)
    expect(app.page.locator("#badge")).to_be_hidden()
    turn_to(app, "Compare")
    app.pick("compare-by", marked)
    app.shows(f"{marked}'; --", "#headline")
    expect(app.page.locator("#body .legendtext").first).to_contain_text(marked)
    expect(app.page.locator("#made")).to_have_count(0)


def test_on_a_phone_each_download_menu_opens_inside_the_window(visit):
    app = visit(width=360)
    for name in PAGES[:-1]:
        turn_to(app, name)
        app.unfold("Download")
        box = app.page.locator(f"#page-{name} .menu > div").bounding_box()
        assert 0 <= box["x"] <= 360 - box["width"]
