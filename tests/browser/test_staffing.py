from playwright.sync_api import expect

from rootunroot.teaching.simulate import served_log


def test_from_a_target_to_shifts_a_roster_and_the_check(app, tmp_path, write):
    served_log(days=49, volume=0.3).to_csv(log := tmp_path / "log.csv", index=False)
    app.choose_files(log)
    app.shows("over 49 days")
    app.turn_to("Plan")
    app.press("plan_view", "Staffing")
    app.shows("Answering 80% within 20 s")
    for box in ("handle_seconds", "patience_seconds"):
        assert int(app.page.get_attribute(f"#plan-{box}", "placeholder")) > 0

    app.press("plan_view", "Shifts")
    app.shows("paid hours")
    (shifts := tmp_path / "shifts.csv").write_bytes(app.download("Shifts (CSV)").read_bytes())
    app.type("plan-shift_starts", "12:00")
    app.shows("allowed starts", "#problem")
    app.answer("Reset")
    app.shows("paid hours")

    app.press("plan_view", "What if")
    app.type("plan-agents", 2)
    app.shows("These agents would answer")
    for path, words, place in (
        (write(["a,b", "1,2"]), "The roster has the columns", "#complaints"),
        (shifts, "In use: shifts.csv", "#roster-help"),
    ):
        with app.page.expect_file_chooser() as chooser:
            app.page.click("#load-roster")
        chooser.value.set_files(path)
        app.shows(words, place)
    app.reload()
    app.shows("shrinkage is taken off it", "#topic-words")
    app.page.click("#remove-roster")
    expect(app.page.locator("#plan-agents")).to_be_visible()

    app.press("plan_view", "Check")
    app.shows("would have answered")
