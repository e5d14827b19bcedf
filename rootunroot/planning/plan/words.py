"""A plan, its shifts and its check, in sentences."""

import math

import numpy as np
import pandas as pd

from rootunroot.planning.shifts.schedule import Roster
from rootunroot.words import counted

from .agents import Agents
from .check import Check

_LONG_CALL_SECONDS = 600
_LIKELY_MISS = 0.05  # A month's calls often run this far from their forecast.
_NOTABLE_DRIFT = 0.005  # About a second in three minutes.


def headline(agents: Agents) -> str:
    """The hours and people that the target takes, or the service that given agents give."""
    settings = agents.settings
    if not agents.work.is_open.any():
        return "It is closed on all of these days, so nobody is needed."
    totals = agents.totals(agents.usual)
    hours = counted(totals["scheduled_hours"], "scheduled hour")
    if agents.given is not None:
        return (
            f"These agents would answer {totals['service_level']:.0%} within "
            f"{settings.within_seconds:g} s, in {hours}."
        )
    return (
        f"Answering {settings.target * 100:g}% within {settings.within_seconds:g} s takes {hours}, "
        f"and {counted(totals['people_at_the_peak'], 'person', 'people')} at the peak."
    )


def staffing(agents: Agents) -> list[str]:
    """The headline, the promise, what set the number, and what was assumed."""
    if not agents.work.is_open.any():
        return [headline(agents)]
    if agents.given is not None:
        return [headline(agents), *_shortfall(agents), _shrinkage(agents), _assumed(agents)]
    return [
        headline(agents),
        _promise(agents),
        *limits(agents),
        _shrinkage(agents),
        f"{_busy_day(agents)} {margin(agents)}",
        _assumed(agents),
    ]


def _promise(agents: Agents) -> str:
    totals = agents.totals(agents.usual)
    span = "over each day" if agents.settings.target_over == "day" else "in each interval"
    text = (
        f"With the target met {span}, expect {totals['service_level']:.0%} of "
        f"{counted(totals['calls'], 'offered call')} to be answered in time"
    )
    if agents.patience_seconds < math.inf:
        text += f", and {totals['abandoned']:.1%} to give up"
    text += ". That allows for the uncertainty of the forecast"
    if (while_shut := agents.work.to_answer[~agents.work.is_open].sum()) >= 1:
        text += f", and counts as missed the {while_shut:,.0f} that come while it is shut"
    return f"{text}."


def margin(agents: Agents) -> str:
    """What a small, lasting error in the forecast would cost. A large centre loses the most."""
    level = agents.service_level_if(1 + _LIKELY_MISS)
    miss = f"{_LIKELY_MISS:.0%} above the forecast"
    return f"If calls run {miss} throughout, expect {level:.0%} in time."


def _shrinkage(agents: Agents) -> str:
    totals, settings = agents.totals(agents.usual), agents.settings
    added = totals["scheduled_hours"] - totals["agent_hours"]
    return (
        f"On the phones that is {counted(totals['agent_hours'], 'hour')}, with "
        f"{counted(totals['agents_at_the_peak'], 'agent')} at the peak. Shrinkage of "
        f"{settings.shrinkage:.0%} adds {counted(added, 'hour')}, "
        f"which makes {totals['full_time_equivalents']:,.1f} full-time equivalents at "
        f"{settings.week_hours:g} hours a week."
    )


def limits(agents: Agents) -> list[str]:
    """The rules that set the number in place of the target, with their cost."""
    settings, set_by = agents.settings, np.asarray(agents.usual.set_by)
    intervals = f"of {agents.work.is_open.sum():,} open intervals"
    sentences = []
    if capped := np.sum(set_by == "occupancy"):
        ours, free = agents.totals(agents.usual), agents.totals(agents.uncapped)
        sentences.append(
            f"The occupancy cap of {settings.max_occupancy:.0%}, not the target, sets {capped:,} "
            f"{intervals}. Without it, the plan would take "
            f"{ours['scheduled_hours'] - free['scheduled_hours']:,.0f} fewer hours, and "
            f"{counted(free['people_at_the_peak'], 'person', 'people')} at the peak."
        )
    if floored := np.sum(set_by == "minimum"):
        sentences.append(
            f"The minimum of {counted(settings.min_agents, 'agent')} sets {floored:,} {intervals}."
        )
    return sentences


def _busy_day(agents: Agents) -> str:
    usual = agents.hours(agents.usual.fractional_scheduled).sum()
    busy = agents.hours(agents.busy_day_scheduled).sum()
    return (
        "Planning every day for a busy one, with a total that is passed one day in ten, takes "
        f"{counted(busy, 'hour')}: {busy / usual - 1:.0%} more."
    )


def _shortfall(agents: Agents) -> list[str]:
    work, usual = agents.work, agents.usual
    short = np.sum(work.is_open & (usual.service_level < agents.settings.target))
    target = f"the target of {agents.settings.target * 100:g}%"
    sentences = [f"They would miss {target} in {short:,} of {work.is_open.sum():,} open intervals."]
    if not short:
        sentences = [f"They would meet {target} in every open interval."]
    if (unmet := work.to_answer[np.asarray(usual.agents) == 0].sum()) >= 1:
        sentences.append(f"About {counted(unmet, 'call')} would come with nobody on the phones.")
    return sentences


def _assumed(agents: Agents) -> str:
    settings = agents.settings
    in_use = agents.handle_seconds[agents.work.is_open]
    handle = f"{agents.mean_handle_seconds:,.0f} s"
    if settings.handle_seconds is not None:
        handle += ", as given"
    elif np.ptp(in_use) >= 1:
        handle += f" from the file ({in_use.min():,.0f} to {in_use.max():,.0f} s by day and time)"
    else:
        handle += " from the file"
    if settings.handle_seconds is None and abs(agents.work.drift.factor - 1) >= _NOTABLE_DRIFT:
        handle += ", at its recent level"
    if settings.wrap_seconds:
        handle += f", plus {settings.wrap_seconds:g} s of wrap-up"
    if agents.patience_seconds == math.inf:
        return f"Erlang C, in which nobody hangs up, with a handle time of {handle}."
    source = "from the file" if settings.patience_seconds is None else "as given"
    return (
        f"Erlang A, with a handle time of {handle}, and patience of "
        f"{agents.patience_seconds:,.0f} s {source}."
    )


def doubts(agents: Agents) -> list[str]:
    """Where the steady state that Erlang's formulas assume is a poor guide."""
    if agents.mean_handle_seconds + agents.settings.wrap_seconds < _LONG_CALL_SECONDS:
        return []
    return [
        "Calls this long leave queues that outlast an interval, so the promise may be some points "
        "too high. The check shows by how much."
    ]


def pooling(queues: pd.DataFrame) -> str:
    """What one pool saves, from the table of `Plan.queues`."""
    apart, pooled = queues["scheduled_hours"].iloc[-2:]
    difference = f"{abs(1 - pooled / apart):.0%} {'fewer' if pooled <= apart else 'more'}"
    return (
        f"With agents of their own, {counted(len(queues) - 2, 'queue')} take {apart:,.0f} "
        f"scheduled hours. One pool that takes every call needs {pooled:,.0f}: "
        f"{difference if apart else 'the same'}."
    )


def shifts(roster: Roster) -> list[str]:
    """The paid hours, how much of them is spare, and the mix of shifts."""
    if roster.starts.empty:
        return ["No shifts are needed on these days."]
    people = roster.starts.groupby("shift")["people"].sum().sort_values(ascending=False)
    mix = ", ".join(f"{count:,} of {label}" for label, count in people.items())
    most = roster.starts.groupby("date")["people"].sum().max()
    proof = "No roster under these rules pays for fewer hours."
    if roster.least_hours < roster.paid_hours:
        proof = f"A cheaper roster may exist, but none under {roster.least_hours:,.0f} hours."
    return [
        f"{counted(people.sum(), 'shift')} cover the need in {roster.paid_hours:,.0f} paid hours.",
        f"The need, in whole people with shrinkage, is {roster.needed_hours:,.0f} hours, so "
        f"{1 - roster.needed_hours / roster.paid_hours:.0%} of the paid time is spare.",
        f"The shifts are {mix}. The fullest day has {most:,}. {proof}",
    ]


def tradeoff(table: pd.DataFrame, target: float) -> list[str]:
    """What the next step up in service costs, from the table of `Plan.tradeoff`."""
    place = min(table.index.get_loc(target), len(table) - 2)
    lower, upper = table.iloc[place], table.iloc[place + 1]
    more = upper["scheduled_hours"] - lower["scheduled_hours"]
    return [
        f"A target of {upper.name * 100:g}% takes {counted(more, 'more hour')} than one of "
        f"{lower.name * 100:g}%.",
        f"That is {more / lower['scheduled_hours']:.0%} more, and the share to expect in time goes "
        f"from {lower['service_level']:.0%} to {upper['service_level']:.0%}.",
    ]


def check_headline(result: Check) -> str:
    """What the replay achieved, against the promise if there was one."""
    totals = result.totals
    promise = f", and promised {totals['promised']:.0%}" if totals["promised"] >= 0 else ""
    return (
        f"The plan would have answered {totals['achieved']:.0%} within "
        f"{result.replayed.within_seconds:g} s{promise}."
    )


def check(result: Check) -> list[str]:
    """What was replayed, how far out the forecast was, and the worst day."""
    totals = result.totals
    days = result.by("date").fillna({"achieved": 0})
    plan = "the saved plan"
    if not result.is_saved:
        plan = "the plan that these settings would have given beforehand"
    sentences = [
        f"The {counted(totals['offered'], 'call')} from {result.dates[0]:%d %b} to "
        f"{result.dates[-1]:%d %b %Y} were replayed on {plan}."
    ]
    if totals["forecast_calls"] > 0:
        excess = totals["offered"] / totals["forecast_calls"] - 1
        came = f"{abs(excess):.0%} {'more' if excess >= 0 else 'fewer'}"
        if not round(excess, 2):
            came = "about that many"
        sentences.append(
            f"It expected {counted(totals['forecast_calls'], 'call')}, and {came} came."
        )
    # The day on which the most calls were late, since a near-empty day's share is mostly chance.
    date = (days["offered"] * (1 - days["achieved"])).idxmax()
    worst = days.loc[date]
    sentences.append(
        f"The most calls were late on {date:%A %d %b}, with {worst['achieved']:.0%} of "
        f"{worst['offered']:,.0f} in time."
    )
    if totals["actual"] >= 0:
        sentences.append(f"With the agents who really worked, callers got {totals['actual']:.0%}.")
    return sentences
