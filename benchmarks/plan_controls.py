"""From a new service target until each view of Plan is painted, beside Explore's K"""

import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from rootunroot.teaching.simulate import served_log
from tests.browser.explorer import Explorer
from tests.servers import free_port, launch_chromium, serving

from .measure import print_table
from .paint import paint_ms, time_to_paint

VIEWS = ("Staffing", "Shifts", "What if", "Check")
TARGETS = (70, 85, 75, 90, 65, 82, 72)


def compared(app: Explorer, view: str) -> list[object]:
    """K is timed afresh for each view, so that a busy spell on the machine slows both."""
    app.turn_to("Explore")
    peer = paint_ms(app.page, "bins")
    app.turn_to("Plan")
    app.press("plan_view", view)
    app.settle()
    times = []
    for target in TARGETS:
        # Each view gets targets of its own, so that none is answered from memory.
        app.page.fill("#plan-target", str(target + VIEWS.index(view) / 10))
        times.append(time_to_paint(app.page, partial(app.page.press, "#plan-target", "Enter")))
    ours = statistics.median(times)
    return [view, float(peer), float(ours), ours / peer]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        log = served_log(days=270, volume=1.3)[:300_000]
        log.to_csv(path := Path(folder, "calls.csv"), index=False)
        port = free_port()
        command = [sys.executable, "-m", "rootunroot", "serve", "--no-browser", "--port", port]
        with serving(command, port, folder) as url:
            page = launch_chromium(playwright).new_page(viewport={"width": 1366, "height": 768})
            app = Explorer(page, url)
            app.choose_files(path)
            app.shows(f"{len(log):,} calls")
            rows = [compared(app, view) for view in VIEWS]
    print_table([f"{len(log):,} simulated rows", "K, ms", "target, ms", "ratio"], rows)
