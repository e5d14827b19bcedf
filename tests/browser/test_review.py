import pandas as pd
from playwright.sync_api import expect

from rootunroot.teaching.simulate import call_log


def test_from_an_export_to_a_report_that_opens_offline(app, tmp_path):
    call_log(days=63, volume=0.5).to_csv(log := tmp_path / "log.csv", index=False)
    app.choose_files(log)
    app.shows("over 63 days")
    app.turn_to("Compare")
    app.pick("compare-by", "queue")
    app.shows("Support", "main")
    app.turn_to("Plan")
    app.shows("04 May to 10 May 2026")
    app.press("plan_view", "Staffing")
    app.type("plan-handle_seconds", 200)
    before = pd.read_csv(app.download("Staffing (CSV)"))["scheduled"].sum()
    app.type("plan-shrinkage", 50)
    assert pd.read_csv(app.download("Staffing (CSV)"))["scheduled"].sum() > 1.2 * before

    (report := tmp_path / "report.html").write_bytes(app.download("Report").read_bytes())
    app.page.context.set_offline(True)
    app.origin = report.as_uri()
    app.page.goto(app.origin)
    expect(app.page.locator(".js-plotly-plot")).to_have_count(app.page.locator(".plot").count())
    summary = app.page.locator("#summary")
    expect(summary).to_contain_text("What happened")
    assert summary.bounding_box()["height"] < 768
    assert app.page.locator("h2").last.inner_text() == "Methods"
    assert app.page.pdf().startswith(b"%PDF")


def test_too_little_history_is_explained(app, tmp_path):
    call_log(days=6).to_csv(log := tmp_path / "log.csv", index=False)
    app.choose_files(log)
    app.shows("over 6 days")
    app.turn_to("Plan")
    app.shows("two weeks", "#problem")


def test_a_file_that_is_not_settings_is_refused_with_the_reason(app, write):
    app.load_settings(write(["time", "09:00"]))
    app.shows("not a settings file", "#complaints")
    app.page.click("#dismiss")
    expect(app.page.locator("#complaints")).to_be_hidden()
