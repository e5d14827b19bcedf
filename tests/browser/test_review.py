import json

import pandas as pd
from playwright.sync_api import expect

from rootunroot.teaching.simulate import call_log
from tests.app.test_review import FORMAT_1


def test_from_an_export_to_a_report_that_opens_offline(app, bank_months, tmp_path):
    app.choose_files(*bank_months[:2])
    app.shows("64,943 calls")
    app.page.click("#link-Compare")
    app.shows("from Monday in shape", "#compare-headline")
    app.pick("review-by", "type")
    app.shows("from PS in shape", "#compare-headline")
    app.page.click("#link-Plan")
    app.shows("01 Mar to 07 Mar 1999", "#plan-headline")
    for view, text in (
        ("Staffing", "ser_time"),
        ("Days", "Poisson noise"),
        ("Backtest", "weekday mean"),
    ):
        app.press("plan-view", view)
        app.shows(text, "#plan-finding")
    before = pd.read_csv(app.download("Staffing (CSV)"))["scheduled"].sum()
    by_day = pd.read_csv(app.download("Staffing by day (CSV)"))
    assert by_day["scheduled_hours"].sum() == before / 2
    app.type("review-shrinkage", 50)
    app.settle()
    assert pd.read_csv(app.download("Staffing (CSV)"))["scheduled"].sum() > 1.2 * before

    (report := tmp_path / "report.html").write_bytes(app.download("Report").read_bytes())
    app.page.context.set_offline(True)
    app.origin = report.as_uri()
    app.page.goto(app.origin)
    expect(app.page.locator(".js-plotly-plot")).to_have_count(7)
    assert app.page.pdf().startswith(b"%PDF")


def test_saved_settings_come_back_whole(app, write, tmp_path):
    call_log(days=42).to_csv(log := tmp_path / "log.csv", index=False)
    app.choose_files(log)
    app.shows("over 42 days")
    app.page.click("#link-Plan")
    app.shows("to come", "#plan-headline")
    with app.page.expect_file_chooser() as chooser:
        app.page.get_by_role("button", name="Load saved settings").click()
    chooser.value.set_files(write(json.dumps(FORMAT_1), "settings.json"))
    app.shows("The busiest 60 minutes", "#plan-finding")
    app.shows("over 25 days", "#plan-source")
    app.page.wait_for_timeout(500)
    assert json.loads(app.download("Settings (JSON)").read_text()) == FORMAT_1


def test_too_little_history_is_explained(app, tmp_path):
    call_log(days=6).to_csv(log := tmp_path / "log.csv", index=False)
    app.choose_files(log)
    app.shows("over 6 days")
    app.page.click("#link-Plan")
    app.shows("at least two weeks", "#plan-problem")


def test_a_file_that_is_not_settings_is_refused_with_the_reason(app, write):
    app.page.click("#link-Plan")
    app.shows("to come", "#plan-headline")
    with app.page.expect_file_chooser() as chooser:
        app.page.get_by_role("button", name="Load saved settings").click()
    chooser.value.set_files(write(["time", "09:00"]))
    app.shows("not a settings file", "#trouble")
    app.page.click("#trouble button")
    expect(app.page.locator("#trouble")).to_be_hidden()
    app.problems[:] = [problem for problem in app.problems if "not a settings" not in problem]
