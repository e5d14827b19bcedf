"""Learn: why does the method work, and where does it fail?"""

from contextlib import suppress
from typing import Any

from dash import ALL, Dash, Input, Output, State, dcc, get_relative_path, html, no_update
from dash.exceptions import PreventUpdate

from rootunroot.analysis.examples import SEEDS
from rootunroot.analysis.settings.links import MANGLED, decode, encode
from rootunroot.errors import InputError, is_number
from rootunroot.plot.theme import graph, theme_for

from ..callbacks import Changes, callback, inputs, moved, own_path
from ..inputs import Given
from ..lessons import LESSONS, TALKS
from ..lessons.lesson import Choice, Lesson, Slide
from ..widgets.fields import segments

_FIRST = next(iter(LESSONS.values()))


def layout() -> html.Div:
    contents = []
    for talk, lessons in TALKS.items():
        links = [
            dcc.Link(
                lesson.question,
                href=get_relative_path(f"/learn/{lesson.name}"),
                id={"lesson": lesson.name},
            )
            for lesson in lessons
        ]
        start = list(LESSONS).index(lessons[0].name) + 1
        contents.append(
            html.Section(
                [html.H2(talk), html.Ol([html.Li(link) for link in links], start=str(start))]
            )
        )
    return html.Div(
        [html.Aside(contents, className="rail contents"), html.Main(id="lesson")],
        className="page learn",
    )


def _defaults(lesson: Lesson) -> dict[str, Any]:
    return {**{name: control.default for name, control in lesson.controls.items()}, "seed": 1}


def _are_allowed(lesson: Lesson, values: dict[str, Any]) -> bool:
    is_seed = type(values["seed"]) is int and values["seed"] in SEEDS
    return is_seed and all(
        control.allows(values[name]) for name, control in lesson.controls.items()
    )


def _opened(path: str, search: str) -> tuple[Lesson, dict[str, Any], bool]:
    """The lesson, its values, and whether the address was sound."""
    name = path.removeprefix("learn").strip("/")
    lesson = LESSONS.get(name, _FIRST)
    with suppress(InputError):
        values = decode(search, _defaults(lesson))
        if name in ("", lesson.name) and _are_allowed(lesson, values):
            return lesson, values, True
    return lesson, _defaults(lesson), False


def _control(name: str, control: Choice | Slide, value: Any) -> html.Div:
    if isinstance(control, Choice):
        widget: Any = segments({"control": name}, control.labels, value)
    else:
        widget = dcc.Slider(
            control.low,
            control.high,
            control.step,
            value=value,
            id={"control": name},
            marks=None,
            updatemode="drag",
        )
    aria: dict[str, Any] = {"aria-label": control.label}
    return html.Div([html.Label(control.label), widget], className="field", role="group", **aria)


def _lesson(lesson: Lesson, values: dict[str, Any], is_sound: bool) -> list[Any]:
    def turn(arrow: str, side: str, step: int, title: str) -> dcc.Link:
        names = list(LESSONS)
        href = get_relative_path(f"/learn/{names[(names.index(lesson.name) + step) % len(names)]}")
        return dcc.Link(arrow, href=href, id=f"lesson-{side}", className="button", title=title)

    tools = [
        html.Button("New sample", id="lesson-again", hidden=not lesson.is_random),
        html.A(
            "Open in Explore",
            id="lesson-explore",
            target="_blank",
            rel="noopener",
            className="button",
            hidden=True,
        ),
        html.Button(
            "Present",
            id="present",
            title="Large type. Arrow keys turn the page, and Escape leaves.",
        ),
        turn("←", "before", -1, "Previous lesson"),
        turn("→", "after", 1, "Next lesson"),
    ]
    words = [
        # Formulas are typeset once, so each lesson needs a component of its own.
        dcc.Markdown(lesson.text, mathjax=True, id=f"words-{lesson.name}"),
        *(_control(name, control, values[name]) for name, control in lesson.controls.items()),
        html.P([html.B("Try this. "), lesson.try_this], className="try"),
    ]
    edits = {"shapePosition": bool(lesson.dragged)}
    plot = graph("lesson-plot", displayModeBar=False, edits=edits)
    picture = [
        html.Div(plot, className="card frame"),
        html.Progress(id="lesson-progress", max=str(lesson.batches), hidden=True),
        dcc.Markdown(id="lesson-says"),
    ]
    return [
        html.Div(
            None if is_sound else MANGLED,
            id="lesson-message",
            className="message error",
            role="alert",
        ),
        html.Div([html.H2(lesson.question), html.Div(tools, className="tools")], className="top"),
        html.Div(
            [html.Div(words, className="words"), html.Div(picture, className="view")],
            className="lesson",
        ),
        dcc.Store(id="lesson-opened", data={"name": lesson.name, "seed": values["seed"]}),
        dcc.Store(id="lesson-state"),
        dcc.Store(id="lesson-tick"),
    ]


def register(app: Dash) -> None:
    page = {"body": Output("lesson", "children"), "marks": Output({"lesson": ALL}, "className")}
    address = {"path": Input("address", "pathname"), "search": Input("address", "search")}

    @callback(app, page, address)
    def open_lesson(given: Given) -> Changes:
        if not (path := own_path(given["path"])).startswith("learn"):
            raise PreventUpdate
        lesson, values, is_sound = _opened(path, given["search"] or "")
        marks = ["current" * (name == lesson.name) for name in LESSONS]
        return {"body": _lesson(lesson, values, is_sound), "marks": marks}

    changes = {
        "figure": Output("lesson-plot", "figure"),
        "says": Output("lesson-says", "children"),
        "state": Output("lesson-state", "data"),
        "controls": Output({"control": ALL}, "value"),
        "explore": [Output("lesson-explore", part) for part in ("href", "hidden")],
        "progress": [Output("lesson-progress", part) for part in ("value", "hidden")],
    }
    given = {
        "controls": Input({"control": ALL}, "value"),
        "again": Input("lesson-again", "n_clicks"),
        "drag": Input("lesson-plot", "relayoutData"),
        "display": Input("display", "data"),
        **inputs(["tick", "opened"], "data", "lesson-"),
        "state": State("lesson-state", "data"),
    }

    @callback(app, changes, given)
    def draw(given: Given) -> Changes:
        if not given["opened"]:
            raise PreventUpdate
        state, changed = given["state"], moved()
        # The last lesson's answer may arrive after the page has turned.
        if not state or state["name"] != given["opened"]["name"]:
            state = given["opened"]
        lesson = LESSONS.get(state["name"], _FIRST)
        before = dict(zip(lesson.controls, given["controls"], strict=False))
        values = {**_defaults(lesson), **before, "seed": state["seed"]}
        if "lesson-plot" in changed:
            values |= _dragged_to(lesson, given["drag"] or {})
        if not _are_allowed(lesson, values):
            raise PreventUpdate
        if "lesson-again" in changed and given["again"]:
            values["seed"] = (values["seed"] + 1) % len(SEEDS)
        link = f"/learn/{lesson.name}{encode(values, _defaults(lesson))}"
        # Batches pile up for as long as nothing that they depend on changes.
        done = (
            min(max(state.get("done", 0), 0) + 1, lesson.batches)
            if state.get("link") == link
            else 1
        )
        picture = lesson.draw({**values, "done": done}, theme_for(given["display"]))
        explore = {**picture.explore, "seed": values["seed"]}
        return {
            "figure": picture.figure,
            "says": picture.says,
            "state": {
                "name": lesson.name,
                "seed": values["seed"],
                "done": done,
                "more": done < lesson.batches,
                "link": link,
            },
            "controls": [
                no_update if values[name] == value else values[name]
                for name, value in before.items()
            ],
            "explore": [
                get_relative_path(f"/{encode(explore, dict.fromkeys(explore))}"),
                not picture.explore,
            ],
            "progress": [str(done), done == lesson.batches],
        }

    app.clientside_callback(
        "(state, opened) => window.rootunroot.lessonDrawn(state, opened)",
        Input("lesson-state", "data"),
        State("lesson-opened", "data"),
    )


def _dragged_to(lesson: Lesson, relayout: dict[str, Any]) -> dict[str, float]:
    placed = {}
    for name, axis in zip(lesson.dragged or (), "xy", strict=False):
        control, place = lesson.controls[name], relayout.get(f"shapes[0].{axis}anchor", "")
        if isinstance(control, Slide) and is_number(place):
            placed[name] = round(
                min(max(round(place / control.step, 0) * control.step, control.low), control.high),
                6,
            )
    return placed
