import pandas as pd
import pytest
from playwright.sync_api import expect

from rootunroot.teaching.simulate import call_log


def test_the_calendar_and_a_queue_are_chosen_on_the_page(app, tmp_path):
    calls = call_log(days=43, volume=0.5)
    calls[calls["call time"] < "2026-04-13 12:10"].to_csv(log := tmp_path / "log.csv", index=False)
    app.choose_files(log)
    app.shows("over 43 days")
    app.turn_to("Plan")
    app.shows("13 Apr to 19 Apr 2026")
    expect(app.page.locator("#forecast-plot-1 .annotation", has_text="now")).to_be_visible()

    app.unfold("Calendar")
    app.page.fill("#plan-closed", "2026-04-15")
    app.page.fill("#plan-adjust", "2026-04-14 =900")
    app.page.locator("#plan-opening").focus()
    app.shows("Your adjustments", "#finding")
    totals = pd.read_csv(app.download("Daily totals (CSV)"))
    assert totals["mean"][1:3].tolist() == pytest.approx([900, 0])

    app.pick("plan-group", "queue")
    app.pick("plan_group", "Sales")
    app.shows("to come in Sales")
    app.reload()
    app.shows("to come in Sales")
    expect(app.page.locator("#plan-adjust")).to_have_value("2026-04-14 =900")
