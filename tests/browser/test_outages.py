"""A killed worker, a restart, a full disk, an expired upload and a second machine."""

import itertools
import os
import signal
import socket
import sys
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect

from components.server.upload import MOST_AT_ONCE
from rootunroot.analysis.uploads.store import KEEP_SECONDS
from tests.servers import fetch, free_port, serving

resource = pytest.importorskip("resource")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs gunicorn and /proc"),
]


@pytest.fixture
def numbers(write):
    return write(["x", *(str(i**0.5) for i in range(345))], "numbers.csv")


def gunicorn(port, folder, *options):
    command = [sys.executable, "-m", "gunicorn", "app:server", "-b", f"127.0.0.1:{port}"]
    return serving([*command, "--graceful-timeout", 1, *options], port, folder)


def forget_failed_requests(app):
    """The browser logs these itself. The tests look at what the page says."""
    app.problems[:] = [p for p in app.problems if "Failed to load" not in p and '"error"' not in p]


def test_a_worker_killed_in_an_upload_loses_nothing_else(visit, tmp_path, numbers):
    port, pid = free_port(), tmp_path / "pid"
    with gunicorn(port, tmp_path, "-p", pid) as url:
        app = visit(url)
        app.choose_files(numbers)
        app.shows("345")
        with socket.create_connection(("127.0.0.1", port)) as half_sent:
            half_sent.sendall(b"PUT /upload HTTP/1.1\r\nHost: localhost\r\n")
            half_sent.sendall(b"Content-Length: 1000\r\n\r\nx\n1\n2\n")
            for _ in range(200):
                if any(tmp_path.rglob("*.part")):
                    break
                time.sleep(0.05)
            master = pid.read_text().strip()
            worker = Path(f"/proc/{master}/task/{master}/children").read_text()
            os.kill(int(worker), signal.SIGKILL)
        with app.redrawn():
            app.type("bins", 21)
        app.shows("345")
        assert len(list(tmp_path.rglob("*.table"))) == 1
        app.page.close()
    forget_failed_requests(app)


def test_stalled_uploads_leave_the_server_answering(tmp_path):
    port = free_port()
    with gunicorn(port, tmp_path) as url, ExitStack() as stalled:
        for _ in range(MOST_AT_ONCE):
            connection = stalled.enter_context(socket.create_connection(("127.0.0.1", port)))
            connection.sendall(b"PUT /upload HTTP/1.1\r\nHost: localhost\r\n")
            connection.sendall(b"Content-Length: 1000\r\n\r\nx\n1\n")
        for _ in range(200):
            if len(list(tmp_path.glob("uploads/*"))) == MOST_AT_ONCE:
                break
            time.sleep(0.05)
        assert fetch(f"{url}health")
        one_more = HTTPConnection("127.0.0.1", port, timeout=10)
        one_more.request("PUT", "/upload", b"x\n1\n")
        assert b"busy with other uploads" in one_more.getresponse().read()


def test_the_page_says_that_the_server_is_away_and_goes_on_when_it_is_back(
    visit, tmp_path, numbers
):
    port = free_port()
    with gunicorn(port, tmp_path) as url:
        app = visit(url)
        app.choose_files(numbers)
        app.shows("345")
    app.type("bins", 21)
    expect(app.page.locator("#trouble")).to_contain_text("not answering")
    with gunicorn(port, tmp_path):
        app.shows("in 21 bins", "#plots")
        expect(app.page.locator("#trouble")).to_be_hidden()
        app.shows("345")
        app.page.close()
    forget_failed_requests(app)


def test_a_disk_that_takes_no_more_is_named_and_the_data_stays(visit, tmp_path, numbers, write):
    port = free_port()
    with gunicorn(port, tmp_path, "-p", tmp_path / "pid") as url:
        app = visit(url)
        app.choose_files(numbers)
        app.shows("345")
        master = (tmp_path / "pid").read_text().strip()
        worker = int(Path(f"/proc/{master}/task/{master}/children").read_text())
        # The worker's own writes now fail in the kernel, as they would on a full disk.
        resource.prlimit(worker, resource.RLIMIT_FSIZE, (100, 100))
        app.choose_files(write(["x", *map(str, range(500))]))
        app.shows("disk may be full", "#data-message")
        app.shows("calls.csv: ", "#data-message")
        app.press("view", "Data")
        app.pick("read-decimal", "Point")
        app.shows("disk may be full", "#trouble")
        app.press("view", "Curve")
        app.type("bins", 21)
        app.shows("in 21 bins", "#plots")
        app.shows("345")
        assert sorted(path.suffix for path in tmp_path.glob("uploads/*/*")) == [
            ".name",
            ".rows",
            ".table",
            ".upload",
        ]
        app.page.close()
    forget_failed_requests(app)


def test_an_expired_upload_is_explained_and_can_be_dropped_again(app, data_folder, numbers):
    app.choose_files(numbers)
    app.shows("345")
    owner = app.owner
    for file in (data_folder / "uploads" / owner).iterdir():
        os.utime(file, (time.time() - KEEP_SECONDS - 60,) * 2)
    app.type("bins", 21)
    app.shows("unused for 24 hours. Drop the file again", "#problem")
    app.turn_to("Compare")
    app.shows("Drop the file again", "#problem")
    app.turn_to("Explore")
    app.choose_files(numbers)
    expect(app.page.locator("#problem")).to_be_hidden()
    app.shows("345")


def test_two_servers_on_one_folder_can_answer_in_turn(visit, tmp_path, numbers):
    with gunicorn(free_port(), tmp_path) as first, gunicorn(free_port(), tmp_path) as second:
        app, turns, answered = visit(first), itertools.cycle([second, first]), set()

        def balance(route):
            server = next(turns)
            answered.add(server)
            headers = {**route.request.headers, "origin": server.rstrip("/")}
            url = route.request.url.replace(first, server)
            route.fulfill(response=route.fetch(url=url, headers=headers))

        app.page.route("**/_dash-update-component*", balance)
        app.choose_files(numbers)
        app.shows("345")
        for bins in (21, 22, 23):
            app.type("bins", bins)
            app.shows(f"in {bins} bins", "#plots")
        assert answered == {first, second}
        app.page.close()
