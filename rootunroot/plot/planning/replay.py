"""What a plan promised, against what the replay achieved."""

from rootunroot.planning.plan.check import Check
from rootunroot.plot.theme import Figure, Theme

from .forecast import day_axis, framed


def of_check(check: Check, theme: Theme, by: str = "date") -> Figure:
    """The service levels by "date" or by "time" of day, wherever agents were planned."""
    table = check.by(by)
    table = table[table["agent_hours"] > 0]
    styles = {
        "promised": ("Promised", {"color": theme.ink, "width": 1.5, "dash": "dash"}, "lines"),
        "achieved": ("Achieved", {"color": theme.fit, "width": 2}, "lines+markers"),
        "actual": ("Really got", {"color": theme.data, "width": 1}, "lines+markers"),
    }
    traces = [
        {
            "x": list(table.index.strftime("%Y-%m-%d") if by == "date" else table.index),
            "y": table[column].to_numpy(),
            "name": name,
            "mode": mode,
            "line": line,
            "marker": {"size": 5},
        }
        for column, (name, line, mode) in styles.items()
        if table[column].notna().any()
    ]
    axis = {"type": "category", "nticks": 5 if theme.narrow else 18, "tickangle": 0}
    return framed(
        theme,
        traces,
        "By day" if by == "date" else "By time of day",
        f"the share answered within {check.replayed.within_seconds:g} s",
        xaxis=day_axis(check.dates, 0, theme) if by == "date" else axis,
        yaxis={"tickformat": ".0%", "range": [0, 1.03], "fixedrange": True},
        showlegend=True,
    )
