import sys
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.samples import stamps
from tests.servers import free_port, serving


@pytest.fixture
def log(write):
    def of(n, name="log.csv", seed=0):
        rows = (
            f"{t},{t + timedelta(hours=3)},{'ab'[i % 2]}"
            for i, t in enumerate(stamps(n, seed=seed, hours=(8, 16)))
        )
        return write(["in,out,desk", *rows], name)

    return of


def test_two_browsers_share_nothing(visit, log):
    first, second = visit(), visit()
    first.drop(log(700))
    second.drop(log(900))
    first.shows("700 arrivals")
    second.shows("900 arrivals")
    first.page.reload()
    first.shows("700 arrivals")
    expect(visit().page.locator("#badge")).to_be_visible()
    assert first.page.url == first.url
    assert len(first.page.evaluate("JSON.stringify(sessionStorage)")) < 500


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\x89PNG....", "picture"), (b"a,b\nx,y\nz,w\n", "No column holds times")],
)
def test_an_unreadable_file_leaves_the_data_in_place(app, log, write, content, cause):
    app.drop(log(700))
    app.shows("700 arrivals")
    app.drop(write(content, "bad"))
    app.shows(cause, "#data-message")
    with app.redrawn():
        app.type("bins", 16)
    assert sum(app.traces()["Count"]) == 700


def test_files_append_and_can_be_removed_or_deleted(app, log, data_folder):
    app.choose_files(log(700, "a.csv"), log(500, "b.csv", seed=1))
    app.shows("1,200 arrivals")
    app.drop(log(700, "a again.csv"))
    app.press("view", "Data")
    app.shows("in two files", "#receipt")
    app.shows("1,200 arrivals")
    app.page.get_by_label("Remove b.csv").click()
    app.shows("700 arrivals")
    folder = data_folder / "uploads" / app.owner
    assert folder.exists()
    app.page.click("#delete")
    expect(app.page.locator("#badge")).to_be_visible()
    assert not folder.exists()


def test_another_column_can_be_chosen(app, log):
    app.drop(log(3000))
    app.shows("3,000 arrivals")
    app.press("view", "Data")
    app.pick("read-time", "out")
    app.shows("between 11:00 and 19:00", "#receipt")
    app.unfold("Filters")
    app.shows("11:00", "#hours-from")


def test_an_ambiguous_file_gets_one_question(app, write):
    app.drop(write([f"{t:%d/%m/%Y %H:%M:%S}" for t in stamps(800, days=10)]))
    app.shows("the day or the month first", "#data-message")
    app.page.get_by_role("button", name="Day first").click()
    app.shows("800 arrivals over 10 days")
    expect(app.page.locator("#question")).to_be_hidden()


def test_names_that_look_like_html_stay_text(app, write, rng):
    name = "<a href='//x.example'>v</a><b>"
    app.drop(write([name, *map(str, rng.normal(size=200))], "<img src=x>.csv"))
    app.shows(f"200 values of {name}")
    app.shows(name, "#plots .xtitle")
    assert app.page.locator("#plots .xtitle a, main img, aside img").count() == 0


def test_a_progress_bar_shows_while_files_go_up(app, log):
    held = []
    app.page.route("**/upload", lambda route: held.append(route))
    app.drop(log(700))
    expect(app.page.locator("#uploading progress")).to_be_visible()
    while not held:
        app.page.wait_for_timeout(20)
    held[0].continue_()
    app.shows("700 arrivals")
    expect(app.page.locator("#uploading")).to_be_hidden()


def test_serve_starts_with_the_files_and_filters_it_was_given(visit, log, tmp_path):
    port, path = free_port(), log(700)
    command = [sys.executable, "-m", "rootunroot", "serve", path, "--where", "desk=A"]
    with serving([*command, "--no-browser", "--port", port], port, tmp_path) as url:
        app = visit(url)
        app.shows("350 arrivals")
        app.press("view", "Data")
        app.page.click("#delete")
        expect(app.page.locator("#badge")).to_be_visible()
        app.settle()
    assert path.exists()


def test_an_upload_can_be_cancelled(app, log):
    app.page.route("**/upload", lambda route: None)
    app.drop(log(700))
    app.page.click("#cancel-upload")
    expect(app.page.locator("#uploading")).to_be_hidden()
    app.page.unroute("**/upload")
    app.drop(log(900, seed=1))
    app.shows("900 arrivals")


def test_reading_can_be_cancelled(app, log):
    held = []

    def hold_the_first(route):
        is_upload = '"uploaded"' in route.request.post_data and not held
        return held.append(route) if is_upload else route.continue_()

    app.page.route("**/_dash-update-component*", hold_the_first)
    with app.page.expect_request(lambda request: '"uploaded"' in (request.post_data or "")):
        app.drop(log(700))
    app.page.click("#cancel-upload")
    app.page.wait_for_timeout(300)
    held[0].continue_()
    app.page.wait_for_timeout(1000)
    expect(app.page.locator("#uploading")).to_be_hidden()
    expect(app.page.locator("#badge")).to_be_visible()


def test_pasted_text_and_its_preview(app):
    app.paste(
        "\n".join(["who\twhen", *(f"<b>x</b>\t{t}+00:00" for t in stamps(400))]),
    )
    app.shows("400 arrivals")
    app.press("view", "Data")
    app.shows("<b>x</b>", "#preview")
    expect(app.page.locator("#preview th.used")).to_have_text("when")
    app.search("read-timezone", "Asia/Tokyo")
    app.shows(f"{stamps(400)[0] + timedelta(hours=9)} to", "#receipt")


def test_a_click_on_the_calendar_leaves_a_day_out_and_brings_it_back(app):
    app.press("view", "Days")
    app.shows("Of 28 dates", "#days-note")
    for days in (27, 28):
        box = app.page.locator("#calendar .nsewdrag").bounding_box()
        app.page.mouse.click(box["x"] + box["width"] * 0.4, box["y"] + box["height"] / 2, delay=50)
        app.shows(f"over {days} days")
        app.page.wait_for_timeout(400)  # A second click any sooner would be a double click.


def test_axes_dates_and_filters_on_two_columns(app, write):
    every = stamps(4000, days=28)
    app.drop(
        write(
            ["t,desk,tier", *(f"{t},{'ab'[i % 2]},{'xyzzz'[i % 5]}" for i, t in enumerate(every))]
        )
    )
    app.shows("4,000 arrivals")
    app.press("axis", "Week")
    app.shows("for the average week", "#plots")
    app.press("axis", "Timeline")
    app.shows("Arrivals per day", "#plots")
    app.unfold("Filters")
    for column, value, left in (("desk", "a (", "2,000"), ("tier", "x (", "400")):
        app.pick("group", column)
        app.settle()
        app.pick("group-values", value)
        app.shows(f"{left} arrivals")
    app.type("until", "2021-03-10")
    app.shows(f"{sum(t.day <= 10 for t in every[::10])} arrivals over 10 days")
