"""A slider and a lasso, worked with a finger."""

from playwright.sync_api import expect

from tests.browser.test_smooth import pixel


def swipe(app, *places):
    session = app.page.context.new_cdp_session(app.page)
    first, *others = ({"x": x, "y": y} for x, y in places)
    steps = [("touchStart", [first]), *(("touchMove", [place]) for place in others)]
    for kind, points in (*steps, ("touchEnd", [])):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        app.page.wait_for_timeout(30)


def test_a_finger_drags_k_and_lassos_points(visit):
    app = visit(width=1024, has_touch=True)
    thumb = app.page.locator("#bins-slider [role=slider]").bounding_box()
    x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2
    swipe(app, (x, y), (x / 2, y), (x / 4, y), (2, y))
    expect(app.page.locator("#bins")).to_have_value("4")

    app.turn_to("Smooth")
    app.page.locator("#smooth-plots .point").first.wait_for()
    corners = ((50, 0), (50, 2), (55, 2), (59.5, 2), (59.5, 0), (55, 0), (50, 0))
    swipe(app, *(pixel(app, *corner) for corner in corners))
    app.shows("Leaving out 2 points", "#smooth-note")
