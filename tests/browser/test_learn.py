import re

import pytest
from playwright.sync_api import expect

from components.lessons import LESSONS


def says(app):
    app.settle()
    return app.page.inner_text("#lesson-says")


def test_a_lecturer_walks_through_every_lesson_with_the_keys(visit, address):
    app = visit(f"{address}learn")
    app.page.click("#present")
    formulas = set()
    for lesson in LESSONS.values():
        app.shows(lesson.question, "#lesson h2")
        expect(app.page).to_have_url(re.compile(f"/learn/{lesson.name}$"))
        formulas.add(app.page.locator(".words mjx-container[display]").first.inner_html())
        expect(app.page.locator(".words [data-mjx-error]")).to_have_count(0)
        expect(app.page.locator(".contents")).to_be_hidden()
        app.page.keyboard.press("ArrowRight")
    assert len(formulas) == len(LESSONS)
    app.page.keyboard.press("Escape")
    expect(app.page.locator(".contents")).to_be_visible()


def test_a_link_gives_everyone_the_same_picture(visit, address):
    app = visit(f"{address}learn/five-steps?step=5")
    first = says(app)
    app.page.click("#lesson-again")
    expect(app.page).to_have_url(re.compile(r"\?step=5&seed=2$"))
    assert first != says(app) == says(visit(app.page.url))
    opened = visit(address + app.page.get_attribute("#lesson-explore", "href")[1:])
    opened.shows("128")
    expect(opened.page.locator("#bins")).to_have_value("32")


def test_links_of_the_first_release_open(visit, address):
    lesson = visit(f"{address}learn/one-count?rate=4&level=0.95")
    lesson.shows("Wald's 90.6%", "#lesson-says")
    explore = visit(f"{address}?example=blocks&n=6000&seed=3&bins=512&smoother=wavelet")
    explore.shows("6,000")
    expect(explore.page.locator("#bins")).to_have_value("512")
    smooth = visit(f"{address}smooth?degree=2&bandwidth=9")
    expect(smooth.page.locator("#smooth-bandwidth")).to_have_value("9")


def test_explore_and_smooth_keep_their_settings_in_the_address(visit, address):
    app = visit()
    with app.redrawn():
        app.type("bins", 77)
    assert visit(app.page.url).traces().keys() == app.traces().keys()
    assert "bins=77" in app.page.url
    app.turn_to("Smooth")
    app.page.locator("#smooth-plots .annotation").first.wait_for()
    app.type("smooth-bandwidth", 11)
    expect(app.page).to_have_url(re.compile(r"/smooth\?bandwidth=11$"))


@pytest.mark.parametrize(
    "link", ["learn/one-count?rate=-4", "learn/nothing", "?bins=x&smoother=[1]", "smooth?degree=9"]
)
def test_a_mangled_link_shows_the_defaults_and_says_so(visit, address, link):
    expect(visit(address + link).page.get_by_text("could not be understood")).to_be_visible()


def test_the_study_runs_to_a_thousand_replicates(visit, address):
    visit(f"{address}learn/simulation-study").shows("After 1,000 replicates", "#lesson-says")


def test_the_outlier_can_be_dragged(visit, address):
    app = visit(f"{address}learn/far-out")
    before = says(app)
    box = app.page.locator("#lesson-plot .shapelayer path").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    app.page.mouse.move(x - 250, y - 60, steps=5)
    app.page.mouse.up()
    expect(app.page).to_have_url(re.compile(r"\?x=2\d.*&y="))
    assert says(app) != before
