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
    app.unfold("Files and columns")
    app.shows("in two files", "#receipt")
    app.shows("1,200 arrivals")
    app.page.get_by_label("Remove b.csv").click()
    app.shows("700 arrivals")
    folder = data_folder / "uploads" / app.page.evaluate("JSON.parse(sessionStorage.dataset).owner")
    assert folder.exists()
    app.page.click("#delete")
    expect(app.page.locator("#badge")).to_be_visible()
    assert not folder.exists()


def test_another_column_can_be_chosen(app, log):
    app.drop(log(3000))
    app.shows("3,000 arrivals")
    app.unfold("Files and columns")
    app.pick("read-time", "out")
    app.shows("between 11:00 and 19:00", "#receipt")
    app.shows("11:00", "#hours-from")


def test_an_ambiguous_file_gets_one_question(app, write):
    app.drop(write([f"{t:%d/%m/%Y %H:%M:%S}" for t in stamps(800, days=10)]))
    app.shows("the day or the month first", "#data-message")
    app.page.get_by_role("button", name="Day first").click()
    app.shows("800 arrivals over 10 days")
    expect(app.page.locator("#data-message")).to_be_hidden()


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
    app.settle()
    held[0].continue_()
    app.shows("700 arrivals")
    expect(app.page.locator("#uploading")).to_be_hidden()


def test_serve_starts_with_the_files_and_filters_it_was_given(visit, log, tmp_path):
    port, path = free_port(), log(700)
    command = [sys.executable, "-m", "rootunroot", "serve", path, "--where", "desk=A"]
    with serving([*command, "--no-browser", "--port", port], port, tmp_path) as url:
        app = visit(url)
        app.shows("350 arrivals")
        app.unfold("Files and columns")
        app.page.click("#delete")
        expect(app.page.locator("#badge")).to_be_visible()
        app.settle()
    assert path.exists()
