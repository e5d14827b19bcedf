"""One HTML file with the findings, live plots and the method. It holds no raw rows."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from rootunroot.analysis.review import Review, Topic
from rootunroot.plot.comparison import compare_figure
from rootunroot.plot.density import explore_figure
from rootunroot.plot.forecast import topic_figures
from rootunroot.plot.theme import PLOT_CONFIG, Figure, theme_for

from .tables import SHOWN, caption, table_text

_TEMPLATE = Path(__file__).with_suffix(".html")


def report(review: Review, topics: Sequence[Topic]) -> str:
    sections = [
        {
            "topic": topic,
            # The JSON escapes < and >, so no label can close the script that holds it.
            "figures": [
                to_json_plotly({**figure, "config": PLOT_CONFIG})
                for figure in _figures(review, topic)
            ],
            "tables": [
                (caption(name, t), *table_text(t))
                for name, t in topic.tables.items()
                if name in SHOWN and len(t)
            ],
        }
        for topic in topics
    ]
    template = Environment(autoescape=True).from_string(_TEMPLATE.read_text(encoding="utf-8"))
    return template.render(
        sections=sections,
        receipt=review.receipt_lines(),
        settings=review.settings_lines(),
        plotly=get_plotlyjs(),
    )


def _figures(review: Review, topic: Topic) -> list[Figure]:
    theme = theme_for(None)
    if not topic.tables:
        return []
    if topic.name == "arrivals":
        return [explore_figure(review.exploration, [], theme, "", one_day=True)]
    return (
        [compare_figure(review.comparing, theme)]
        if topic.name == "compare"
        else topic_figures(topic.name, review.plan, theme)
    )
