"""Waits that have no peer: import, each command, start-up, page changes and exports"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from rootunroot.teaching.simulate import served_log
from tests.servers import free_port, launch_chromium, serving

from .commands import run
from .measure import print_table

_VOLUMES = (1, 10)


def _commands(files: list[Path]) -> Iterator[list[object]]:
    first_fit = "import rootunroot as ru; ru.estimate(range(1000))"
    yield ["import and a first estimate", *run("-c", first_fit) * len(files)]
    commands = {
        "estimate": ["csv"],
        "smooth": ["csv", "--x", "time of day", "--y", "handle seconds"],
        "service": ["csv"],
        "compare": ["csv"],
        "forecast": ["csv"],
        "staff": ["csv"],
        "shifts": ["csv"],
        "review": ["xlsx"],
    }
    for name, (kind, *options) in commands.items():
        out = files[0].with_name(f"result.{kind}")
        runs = (run("-m", "rootunroot", name, file, "--out", out, *options) for file in files)
        yield [name, *(figure for own in runs for figure in own)]


def _seconds(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def _drawn(page: Page, name: str) -> None:
    page.locator(f"#page-{name} .plots .cartesianlayer .xtick").first.wait_for()


def _turn(page: Page, name: str) -> None:
    page.click(f"#link-{name}")
    _drawn(page, name)


def _download(page: Page, label: str) -> None:
    with page.expect_download():
        page.locator("#page-Plan button", has_text=label).dispatch_event("click")


def _browser(page: Page, file: Path) -> dict[str, float]:
    port, start = free_port(), time.perf_counter()
    command = [sys.executable, "-m", "rootunroot", "serve", file, "--no-browser", "--port", port]
    with serving(command, port, file.parent) as url:
        waits = {"the server starts": time.perf_counter() - start}
        waits["first plots"] = _seconds(lambda: (page.goto(url), _drawn(page, "Explore")))
        for name in ("Smooth", "Learn", "Service", "Compare", "Plan"):
            waits[f"first visit to {name}"] = _seconds(partial(_turn, page, name))
        for label in ("Report (HTML)", "Everything (Excel)"):
            waits[label] = _seconds(partial(_download, page, label))
        page.close()
    return waits


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        files, sizes = [Path(folder, f"{volume}.csv") for volume in _VOLUMES], []
        for file, volume in zip(files, _VOLUMES, strict=True):
            log = served_log(days=270, volume=volume)
            log.to_csv(file, index=False)
            sizes.append(f"{len(log):,} rows, s")
        print_table(["command", *(c for size in sizes for c in (size, "GB"))], _commands(files))
        browser = launch_chromium(playwright)
        waits = [_browser(browser.new_page(), file) for file in files]
    print()
    print_table(["page", *sizes], ([name, *(own[name] for own in waits)] for name in waits[0]))
