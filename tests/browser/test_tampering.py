"""The requests of a real visit, sent again with odd values: each gets a result or a reason."""

import copy
import json

import numpy as np

from components import Config, create_app
from rootunroot.teaching.simulate import call_log
from tests.app.test_fuzz import ODD
from tests.browser.test_everywhere import PAGES, turn_to

VALUES = [*ODD, 65_537, 10**9, "../../x", "'); SELECT 1; --", ["../x"], [0, 9], [None], {}]
TRIES = 3  # for each value in each request


def places(value, path=()):
    """The path to each value that the request holds, and to the first few parts of each."""
    if path[-1:] == ("value",) or "value" in path:
        yield path
    if isinstance(value, dict):
        for key in value.keys() - {"id"}:
            yield from places(value[key], (*path, key))
    elif isinstance(value, list):
        for index, part in enumerate(value[:2] if "value" in path else value):
            yield from places(part, (*path, index))


def tampered(request, path, value):
    part = request = copy.deepcopy(request)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return request


def tour(app, folder):
    log = call_log(days=21, volume=0.2)
    log["talk_seconds"] = np.random.default_rng(0).poisson(200, len(log))
    log.to_csv(file := folder / "log.csv", index=False)
    app.choose_files(file)
    app.shows("over 21 days")
    app.nudge("bins", "ArrowLeft")
    app.settle()
    app.nudge("amount", "ArrowLeft")
    app.unfold("Filters")
    app.pick("group", "queue")
    app.pick("group-values", "Billing")
    app.download("Curve and band")
    for name in PAGES[1:]:
        turn_to(app, name)
        if name == "Smooth":
            app.nudge("smooth-bandwidth", "ArrowLeft")
            app.page.locator("#smooth-plots .point").first.click(force=True, delay=50)
            app.settle()
        if name == "Plan":
            app.press("plan-view", "Staffing")
        if name != "Learn":
            app.download({"Smooth": "Curve"}.get(name, "Settings (J"))


def test_no_value_in_a_request_causes_a_traceback(app, data_folder, tmp_path, rng, caplog):
    recorded = {}

    def record(sent):
        if "_dash-update-component" in sent.url:
            request = sent.post_data_json
            recorded[request["output"], str(request["changedPropIds"])] = request

    app.page.on("request", record)
    tour(app, tmp_path)
    client, statuses, faults = create_app(Config(data_folder)).server.test_client(), set(), {}
    for _, request in sorted(recorded.items()):
        for path in sorted(places(request), key=str):
            for choice in rng.choice(len(VALUES), TRIES, replace=False):
                body = json.dumps(tampered(request, path, VALUES[choice]))
                reply = client.post(
                    "/_dash-update-component", data=body, content_type="application/json"
                )
                statuses.add(reply.status_code)
                if reply.status_code not in (200, 204, 422):
                    where = request[path[0]][path[1]]
                    faults[caplog.text[-350:]] = str(where)[:60], path, VALUES[choice]
    assert not faults, "\n\n".join(f"{sent}\n{error}" for error, sent in faults.items())
    assert {200, 422} <= statuses
    assert len(recorded) > 20
