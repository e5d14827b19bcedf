import pandas as pd
import pytest

from rootunroot.teaching.simulate import served_log


def test_from_the_example_to_a_review_of_an_export(app, tmp_path):
    app.turn_to("Service")
    app.shows("were answered within 20 s")
    app.shows("fewer agents", "#finding")

    log = served_log(days=21, seed=3, volume=0.4)
    log.to_csv(path := tmp_path / "log.csv", index=False)
    offered = log[log["outcome"] != "left in menu"]
    app.choose_files(path)
    app.shows(f"Of {len(offered):,} calls offered")
    app.type("service-within_seconds", "1:00")
    in_time = (offered["outcome"] == "answered") & (offered["wait seconds"] <= 60)
    app.shows(f"{in_time.mean():.0%} were answered within 60 s")
    app.pick("service-by", "queue")
    table = pd.read_csv(app.download("Service by group (CSV)"), index_col="queue")
    expected = in_time.groupby(offered["queue"]).mean()
    assert dict(table["service_level"]) == pytest.approx(dict(expected), abs=1e-4)

    views = {"Map": "day by day", "Handling": "Half of the calls", "Patience": "would wait"}
    for view, headline in views.items():
        app.press("service_view", view)
        app.shows(headline)
    app.reload()
    app.shows("Sales", "#topic-words")


def test_a_unit_in_doubt_is_asked_on_service_and_not_before(app, tmp_path):
    log = served_log(days=7, volume=0.3)
    minutes = log[["call time"]].assign(Duration=(log["handle seconds"] / 60).round(2))
    minutes.to_csv(path := tmp_path / "log.csv", index=False)
    app.choose_files(path)
    app.shows("over 7 days")
    app.turn_to("Service")
    app.shows("What is the unit?", "#problem")
    app.answer("Minutes")
    app.shows("min", "#key-figures")
