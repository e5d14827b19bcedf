import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import rootunroot as ru
from tests.browser.explorer import PLOT

FOLLOW_THE_FIT = ("Fitted root", "Estimate", "Leverage")


def test_a_real_call_log_from_drop_to_nine_months(app, bank_months):
    app.drop(bank_months[0])
    app.shows("31,599 calls over 29 days")
    assert sum(app.traces()["Count"]) == 31_599

    before = app.traces()
    with app.redrawn():
        app.nudge("bins", "ArrowLeft")
    assert len(app.traces()["Root"]) == len(app.traces()["Leverage"]) == 240 != len(before["Root"])
    for move in (
        lambda: app.pick("smoother", "Kernel"),
        lambda: app.nudge("amount", "PageUp"),
        lambda: app.press("weights", "Robust"),
    ):
        before = app.traces()
        with app.redrawn():
            move()
        after = app.traces()
        assert all(after[name] != before[name] for name in FOLLOW_THE_FIT)

    minutes = float(app.page.input_value("#amount"))
    fit = ru.read_arrivals(bank_months[0]).estimate(240, ru.Kernel(minutes / 60), "robust")
    np.testing.assert_allclose(after["Estimate"], fit.rate(fit.grid) / 2, rtol=1e-5)
    np.testing.assert_allclose(after["Leverage, no weights"], fit.unweighted.leverage, rtol=1e-5)

    app.choose_files(*bank_months[1:])
    app.shows("318,286 calls over 271 days")
    app.unfold("Filters")
    app.pick("hours-from", "07:00")
    app.press("weekdays", "Fr")
    app.press("weekdays", "Sa")
    app.shows("285,539 calls over 191 days")
    app.pick("group", "type")
    app.settle()
    app.pick("group-values", "IN")
    app.shows("8,759 calls")


def test_it_opens_on_a_fitted_example_that_fits_the_window(app):
    expect(app.page.locator("#badge")).to_be_visible()
    app.shows("busiest near 10:", "#finding")
    box = app.page.locator("#plots").bounding_box()
    assert box["y"] + box["height"] <= 768
    app.pick("example", "Two humps")
    app.shows("128 values")
    expect(app.page.locator("#minutes")).to_be_hidden()


def test_calls_per_interval_or_density(app):
    half_hourly = np.array(app.traces()["Estimate"])
    with app.redrawn():
        app.press("minutes", "60 min")
    np.testing.assert_allclose(app.traces()["Estimate"], 2 * half_hourly, rtol=1e-5)
    with app.redrawn():
        app.press("minutes", "Density")
    density = app.traces()["Estimate"]
    assert np.trapezoid(density, dx=24 / (len(density) - 1)) == pytest.approx(1, abs=1e-4)


def test_the_plots_zoom_together_and_stay_zoomed(app):
    box = app.page.locator("#plots .nsewdrag").first.bounding_box()
    app.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + box["width"] * 0.75, box["y"] + 20, steps=5)
    app.page.mouse.up()
    with app.redrawn():
        app.type("bins", 100)
    ranges = app.page.evaluate(f"Object.values({PLOT}._fullLayout._plots).map(p => p.xaxis.range)")
    assert len(ranges) == 4
    for start, end in ranges:
        assert abs(pd.Timestamp(start) - pd.Timestamp("2000-01-03 12:00")) < pd.Timedelta("5min")
        assert abs(pd.Timestamp(end) - pd.Timestamp("2000-01-03 18:00")) < pd.Timedelta("5min")


def test_the_last_position_of_a_fast_drag_wins(app):
    thumb = app.page.locator("#bins-slider [role=slider]").bounding_box()
    app.page.mouse.move(thumb["x"] + 5, thumb["y"] + 5)
    app.page.mouse.down()
    app.page.mouse.move(0, thumb["y"] + 5, steps=30)
    app.page.mouse.up()
    expect(app.page.locator("#bins")).to_have_value("4")
    app.settle()
    assert len(app.traces()["Root"]) == 4
    with app.redrawn():
        app.page.click("#bins-auto")
    expect(app.page.locator("#bins")).to_have_value("")
    assert len(app.traces()["Root"]) == 288


def test_a_silly_setting_is_explained_and_can_be_undone(app):
    app.type("bins", 1)
    app.shows("Bins, K must be at least 4", "#complaints")
    expect(app.page.locator("#bins")).to_have_value("")
    app.type("bins", 100_000)
    app.shows("from 4 to 65,536", "#problem")
    app.page.click("#bins-auto")
    expect(app.page.locator("#problem")).to_be_hidden()


def test_downloads_hold_what_is_on_screen(app):
    with app.redrawn():
        app.type("bins", 48)
    table, traces = pd.read_csv(app.download("Curve (CSV)")), app.traces()
    parts = (len(traces["Estimate"]) - 1) // 48
    for column, name in (("per_30_min", "Estimate"), ("per_30_min_upper", "Band, upper")):
        np.testing.assert_allclose(table[column], traces[name][parts // 2 :: parts], rtol=1e-5)
    images = [
        app.download(f"{name} plot").read_bytes()
        for name in ("Counts", "Roots", "Density", "Leverage")
    ]
    assert all(image.startswith(b"\x89PNG") for image in images)
    assert len(set(images)) == 4


def test_a_phone_in_the_dark(visit):
    app = visit(width=360, height=740, color_scheme="dark")
    for title in ("Filters", "Band and method"):
        app.unfold(title)
    assert app.page.evaluate("document.documentElement.scrollWidth") == 360
    background = f"{PLOT}._fullLayout.paper_bgcolor"
    dark = app.page.evaluate(background)
    with app.redrawn():
        app.page.click("#theme")
    assert app.page.evaluate(background) == "#ffffff" != dark


def test_each_smoother_brings_its_own_controls(app):
    with app.redrawn():
        app.press("weights", "Robust")
    app.shows("Design weights on the local polynomial", "#remarks")
    with app.redrawn():
        app.pick("smoother", "Wavelet")
    app.shows("cannot take weights", "#weights-help")
    expect(app.page.get_by_label("Robust")).to_be_disabled()
    expect(app.page.locator("#weights").get_by_label("None")).to_be_checked()
    before = app.traces()["Estimate"]
    with app.redrawn():
        app.pick("wavelet", "Haar")
    assert app.traces()["Estimate"] != before
    with app.redrawn():
        app.pick("smoother", "Free-knot")
    with app.redrawn():
        app.type("amount", 5)
    assert len(app.traces()["Knots"]) == 5


def test_the_average_day_a_single_day_and_the_peaks(app):
    app.shows("The mixture is", "#remarks")
    app.shows("Supported peak", "#finding")
    traces = {name: np.array(values) for name, values in app.traces().items()}
    assert len(traces["Peaks"]) >= 1
    one_day, average = (
        traces[f"{n}, upper"] - traces[f"{n}, lower"] for n in ("Single day", "Band")
    )
    assert one_day.mean() > 2 * average.mean()


def test_overlays_report_their_errors_against_the_truth(app):
    app.pick("example", "Blocks")
    app.shows("50,000 values")
    app.unfold("Overlays")
    app.pick("second", "Lowess")
    app.press("extras", "Ordinary kernel")
    app.press("extras", "True density")
    app.shows("True density", "#key")
    traces = app.traces()
    lines = app.page.locator("#key li").all_inner_texts()
    for line, name in zip(lines, ("Estimate", "Lowess", "Ordinary kernel estimate"), strict=False):
        shown = float(line.split("squared error ")[1].split(",")[0])
        assert shown == pytest.approx(
            np.mean(np.subtract(traces[name], traces["True density"]) ** 2), rel=0.06
        )


def test_diagnostics(app):
    app.press("view", "Diagnostics")
    app.shows("Poisson test", "#other-view")
    expect(app.page.locator("#other-view .point").first).to_be_visible()
    assert app.page.locator("#other-view section p").count() == 4
    app.press("view", "Curve")
    expect(app.page.locator("#plots")).to_be_visible()
