"""The same simulated calls, in the layouts of well-known phone systems, with the right figures."""

import numpy as np
import pandas as pd

EXPORTS = {}


def export(function):
    EXPORTS[function.__name__] = function
    return function


def simulated(n=1500, seed=3):
    rng = np.random.default_rng(seed)
    hours = 8 + 10 * rng.beta(2, 2, n)
    seconds = np.sort(rng.integers(0, 5, n) * 86400 + (hours * 3600).astype(int))
    c = pd.DataFrame({"start": pd.Timestamp("2025-03-17") + pd.to_timedelta(seconds, "s")})
    c["fate"] = rng.choice(["answered", "abandoned", "menu"], n, p=[0.8, 0.13, 0.07])
    c["ok"] = c.fate == "answered"
    c["lost"] = c.fate == "abandoned"
    c["menu"] = rng.integers(8, 40, n)
    waits = np.where(c.lost, rng.exponential(70, n), rng.exponential(25, n))
    c["wait"] = (1 + waits.astype(int)) * (c.fate != "menu")
    c["talk"] = (5 + rng.lognormal(5.1, 0.7, n).astype(int)) * c.ok
    c["hold"] = rng.integers(10, 120, n) * (rng.random(n) < 0.3) * c.ok
    c["wrap"] = rng.integers(5, 70, n) * c.ok
    c["handle"] = c.talk + c.hold + c.wrap
    c["length"] = c.menu + c.wait + c.talk + c.hold
    c["agent"] = pd.Series(rng.integers(101, 113, n)).astype(str).where(c.ok)
    c["queue"] = rng.choice(["Sales", "Support"], n)
    c["id"] = [f"{k:016x}" for k in rng.integers(2**60, 2**62, n)]
    c["caller"] = [f"+1555{k}" for k in rng.integers(10**6, 10**7, n)]
    return c


def right(c, handle=None, **changes):
    ok = c[c.ok]
    offered = c.ok.sum() + c.lost.sum()
    figures = {
        "offered": offered,
        "answered": len(ok),
        "abandoned": c.lost.sum(),
        "service_level": (ok.wait <= 20).sum() / offered,
        "wait_seconds": ok.wait.mean(),
        "handle_seconds": (c.handle if handle is None else handle)[c.ok].mean(),
        "patience_seconds": c.wait.sum() / c.lost.sum(),
    }
    return figures | changes


def after(c, seconds):
    return c.start + pd.to_timedelta(seconds, "s")


def clock(seconds):
    return pd.to_datetime(seconds.round(), unit="s").dt.strftime("%H:%M:%S")


def fate(c, answered, abandoned, menu=None):
    return c.fate.map({"answered": answered, "abandoned": abandoned, "menu": menu})


def queued(c):
    return c[c.fate != "menu"].reset_index(drop=True)


def by_interval(c):
    """Each half hour's sums for each queue."""
    c = queued(c)
    c = c.assign(
        offered=1,
        delay=c.wait * c.ok,
        lost_wait=c.wait * c.lost,
        in_time=c.ok & (c.wait <= 20),
        lost_soon=c.lost & (c.wait <= 20),
        held=c.hold > 0,
        at=c.start.dt.floor("30min"),
    )
    summed = "offered ok lost wait delay lost_wait in_time lost_soon held talk hold wrap handle"
    groups = c.groupby(["at", "queue"])
    return groups[summed.split()].sum().assign(longest=groups.wait.max()).reset_index()


@export
def connect_contact_records(c):
    table = {
        "ContactId": c.id,
        "Channel": "VOICE",
        "InitiationMethod": "INBOUND",
        "InitiationTimestamp": c.start,
        "ConnectedToSystemTimestamp": c.start,
        "DisconnectTimestamp": after(c, c.length),
        "DisconnectReason": np.where(
            c.ok & (c.talk % 3 == 0), "AGENT_DISCONNECT", "CUSTOMER_DISCONNECT"
        ),
        "Queue.Name": c.queue.where(c.wait > 0),
        "Queue.EnqueueTimestamp": after(c, c.menu).where(c.wait > 0),
        "Queue.DequeueTimestamp": after(c, c.menu + c.wait).where(c.wait > 0),
        "Queue.Duration": c.wait.where(c.wait > 0),
        "Agent.Username": "user" + c.agent,
        "Agent.ConnectedToAgentTimestamp": after(c, c.menu + c.wait).where(c.ok),
        "Agent.AgentInteractionDuration": c.talk.where(c.ok),
        "Agent.CustomerHoldDuration": c.hold.where(c.ok),
        "Agent.LongestHoldDuration": c.hold.where(c.ok),
        "Agent.NumberOfHolds": (c.hold > 0).astype(int).where(c.ok),
        "Agent.AfterContactWorkDuration": c.wrap.where(c.ok),
    }
    return table, right(c)


@export
def connect_contact_search(c):
    table = {
        "Contact ID": c.id,
        "Channel": "Voice",
        "Contact status": "Completed",
        "Initiation timestamp": c.start,
        "Queue": c.queue.where(c.wait > 0),
        "Agent": "user" + c.agent,
        "Enqueue timestamp": after(c, c.menu).where(c.wait > 0),
        "Connected to agent timestamp": after(c, c.menu + c.wait).where(c.ok),
        "Disconnect timestamp": after(c, c.length),
        "Contact duration": clock(c.length),
    }
    return table, right(c, c.talk + c.hold)


@export
def connect_historical_metrics(c):
    s = by_interval(c)
    table = {
        "Queue": s.queue,
        "StartInterval": s["at"],
        "EndInterval": s["at"] + pd.Timedelta("30min"),
        "Average after contact work time": clock(s.wrap / s.ok),
        "Average agent interaction time": clock(s.talk / s.ok),
        "Average customer hold time": clock(s.hold / s.held),
        "Average handle time": clock(s.handle / s.ok),
        "Average queue abandon time": clock(s.lost_wait / s.lost),
        "Average queue answer time": clock(s.delay / s.ok),
        "Contacts abandoned": s.lost,
        "Contacts abandoned in 20 seconds": s.lost_soon,
        "Contacts answered in 20 seconds": s.in_time,
        "Contacts handled incoming": s.ok,
        "Contacts queued": s.offered,
        "Maximum queued time": clock(s.longest),
        "Service level 60 seconds": (100 * (s.in_time + s.ok) / 2 / s.offered).round(2),
        "Service level 20 seconds": (100 * s.in_time / s.offered).round(2),
    }
    return table, right(c)


@export
def genesys_interactions(c):
    table = {
        "Media Type": "voice",
        "Users": "User " + c.agent,
        "Date": c.start,
        "Duration": clock(c.length + c.wrap) + ".000",
        "Direction": "Inbound",
        "Queue": c.queue.where(c.wait > 0),
        "Wrap-up": fate(c, "Resolved", None),
        "Conversation ID": c.id,
        "Abandoned": fate(c, "NO", "YES", "NO"),
        "Total IVR": c.menu * 1000 + 120,
        "Total Queue": (c.wait * 1000).where(c.wait > 0),
        "Total Alert": (c.wait.clip(upper=4) * 1000).where(c.ok),
        "Total Talk": (c.talk * 1000).where(c.ok),
        "Total Hold": (c.hold * 1000).where(c.hold > 0),
        "Total ACW": (c.wrap * 1000).where(c.ok),
        "Total Handle": (c.handle * 1000).where(c.ok),
    }
    return table, right(c)


@export
def genesys_queue_performance(c):
    s = by_interval(c)
    table = {
        "Interval Start": s["at"],
        "Interval End": s["at"] + pd.Timedelta("30min"),
        "Queue Name": s.queue,
        "Offer": s.offered,
        "Answer": s.ok,
        "Answer %": s.ok / s.offered,
        "Abandon": s.lost.where(s.lost > 0),
        "Abandon %": (s.lost / s.offered).where(s.lost > 0),
        "ASA": 1000 * s.delay / s.ok,
        "Service Level %": s.in_time / s.offered,
        "Service Level Target %": 0.8,
        "Avg Wait": 1000 * s.wait / s.offered,
        "Avg Handle": 1000 * s.handle / s.ok,
        "Avg Talk": 1000 * s.talk / s.ok,
        "Avg Hold": 1000 * s.hold / s.held,
        "Avg ACW": 1000 * s.wrap / s.ok,
        "Hold": s.held,
    }
    return table, right(c, patience_seconds=None)


@export
def genesys_aggregates(c):
    s = by_interval(c)
    table = {
        "interval": s["at"],
        "queueId": s.queue,
        "nOffered": s.offered,
        "tAnswered_count": s.ok,
        "tAnswered_sum": 1000 * s.delay,
        "tAbandon_count": s.lost,
        "tAbandon_sum": 1000 * s.lost_wait,
        "tHandle_count": s.ok,
        "tHandle_sum": 1000 * s.handle,
    }
    return table, right(c, service_level=np.nan, wait_seconds=None, patience_seconds=None)


@export
def five9_call_log(c):
    table = {
        "CALL ID": 300000000 + c.index,
        "TIMESTAMP": c.start.dt.strftime("%a, %d %b %Y %H:%M:%S"),
        "CALL TYPE": "Inbound",
        "SKILL": c.queue.where(c.wait > 0),
        "AGENT": ("user" + c.agent).fillna("[None]"),
        "DISPOSITION": fate(c, "Resolved", "Abandon", "Caller Disconnected").mask(
            c.ok & (c.talk % 4 == 0), np.where(c.wrap % 3, "Transfer To Billing", "Hang Up")
        ),
        "ANI": c.caller,
        "CALL TIME": clock(c.length),
        "BILL TIME (ROUNDED)": clock(c.length // 6 * 6 + 6),
        "COST": (c.length * 0.0003).round(4),
        "IVR TIME": clock(c.menu),
        "QUEUE WAIT TIME": clock(c.wait),
        "RING TIME": clock(c.wait.clip(upper=3) * c.ok),
        "TALK TIME": clock(c.talk + c.hold),
        "HOLD TIME": clock(c.hold),
        "AFTER CALL WORK TIME": clock(c.wrap),
        "HANDLE TIME": clock(c.handle),
        "HOLDS": (c.hold > 0).astype(int),
        "ABANDONED": c.lost.astype(int),
    }
    return table, right(c)


@export
def twilio_calls(c):
    c = queued(c)
    table = {
        "Sid": "CA" + c.id,
        "From": c.caller,
        "Status": fate(c, "completed", "no-answer"),
        "StartTime": c.start,
        "EndTime": after(c, c.talk),
        "Duration": c.talk,
        "Price": -0.0085 * np.ceil(c.talk / 60),
        "Direction": "inbound",
        "QueueTime": 0,
    }
    unknown = dict.fromkeys(["service_level", "wait_seconds", "patience_seconds"], np.nan)
    return table, right(c, c.talk, **unknown)


@export
def zendesk_talk(c):
    table = {
        "id": 9000000 + c.index,
        "created_at": c.start,
        "updated_at": after(c, c.length + c.wrap + 60),
        "agent_id": "3600" + c.agent,
        "completion_status": fate(c, "completed", "abandoned_in_queue", "abandoned_in_ivr"),
        "consultation_time": 0,
        "direction": "inbound",
        "duration": c.length,
        "exceeded_queue_wait_time": False,
        "hold_time": c.hold,
        "ivr_time_spent": c.menu,
        "minutes_billed": c.length // 60 + 1,
        "not_recording_time": 0,
        "recording_time": c.talk + c.hold,
        "talk_time": c.talk,
        "time_to_answer": (c.menu + c.wait).where(c.ok),
        "voicemail": False,
        "wait_time": c.wait,
        "wrap_up_time": c.wrap,
    }
    return table, right(c)


@export
def aircall(c):
    table = {
        "id": 9000000 + c.index,
        "direction": "inbound",
        "status": "done",
        "missed_call_reason": fate(c, None, "agents_did_not_answer", "abandoned_in_ivr"),
        "started_at": c.start.astype("datetime64[s]").astype(int),
        "answered_at": after(c, c.wait).astype("datetime64[s]").astype(int).where(c.ok),
        "ended_at": after(c, c.wait + c.talk).astype("datetime64[s]").astype(int),
        "duration": c.wait + c.talk,
        "user": "User " + c.agent,
    }
    return table, right(c, c.talk)


@export
def three_cx_call_log(c):
    c = queued(c)
    table = {
        "Call Time": c.start,
        "Caller ID": c.caller,
        "Destination": ("Desk " + c.agent).fillna("Queue (800)"),
        "Status": fate(c, "Answered", "Unanswered"),
        "Ringing": clock(c.wait),
        "Talking": clock(c.talk),
        "Totals": clock(c.wait + c.talk),
        "Cost": 0.0,
        "Reason": "Terminated by " + c.caller,
    }
    return table, right(c, c.talk)


@export
def three_cx_legs(c):
    c = queued(c)
    shared = {"Call ID": c.id, "From": c.caller, "Direction": "Inbound Queue"}
    in_queue = shared | {
        "Call Time": c.start,
        "To": c.queue,
        "Status": fate(c, "Waiting", "Waiting").mask(c.lost & (c.menu < 20), "Unanswered"),
        "Ringing": "00:00:00",
        "Talking": clock(c.wait),
    }
    with_agent = shared | {
        "Call Time": after(c, c.wait),
        "To": "Desk " + c.agent,
        "Status": "Answered",
        "Ringing": "00:00:00",
        "Talking": clock(c.talk),
    }
    table = pd.concat([pd.DataFrame(in_queue), pd.DataFrame(with_agent)[c.ok]])
    return table.sort_values("Call Time"), right(c, c.talk)


@export
def cisco_contact_detail(c):
    c = queued(c)
    table = {
        "Node ID - Session ID - Sequence No": "1-" + (47000000 + c.index).astype(str) + "-0",
        "Call Start Time": c.start,
        "Call End Time": after(c, c.length),
        "Contact Disposition": fate(c, 2, 1),
        "Originator DN (Calling Number)": c.caller,
        "CSQ Names": c.queue,
        "Queue Time": clock(c.wait),
        "Agent Name": "User " + c.agent,
        "Ring Time": clock(c.wait.clip(upper=3)).where(c.ok),
        "Talk Time": clock(c.talk).where(c.ok),
        "Work Time": clock(c.wrap).where(c.ok),
    }
    return table, right(c, c.talk + c.wrap)


@export
def cisco_interval(c):
    s = by_interval(c)
    table = {
        "CSQ Name": s.queue,
        "Interval Start Time": s["at"],
        "Interval End Time": s["at"] + pd.Timedelta("30min"),
        "Service Level (sec)": 20,
        "Calls Handled < Service Level": s.in_time,
        "Calls Abandoned < Service Level": s.lost_soon,
        "Calls Presented": s.offered,
        "Calls Handled": s.ok,
        "Percentage of Calls Handled": (100 * s.ok / s.offered).round(2),
        "Calls Abandoned": s.lost,
        "Percentage of Calls Abandoned": (100 * s.lost / s.offered).round(2),
        "Calls Dequeued": 0,
        "Avg Queue Time": clock(s.wait / s.offered),
        "Avg Speed of Answer": clock(s.delay / s.ok),
        "Avg Handle Time": clock(s.handle / s.ok),
        "Max Handle Time": clock(2 * s.handle / s.ok),
        "Avg Time to Abandon": clock(s.lost_wait / s.lost),
    }
    return table, right(c)


@export
def avaya_split_table(c):
    s = by_interval(c)
    table = {
        "row_date": s["at"].dt.date,
        "starttime": s["at"].dt.hour * 100 + s["at"].dt.minute,
        "split": s.queue.map({"Sales": 11, "Support": 12}),
        "callsoffered": s.offered,
        "acdcalls": s.ok,
        "abncalls": s.lost,
        "acceptable": s.in_time,
        "servicelevel": 20,
        "anstime": s.delay,
        "abntime": s.lost_wait,
        "acdtime": s.talk,
        "acwtime": s.wrap,
        "holdtime": s.hold,
        "holdcalls": s.held,
        "i_stafftime": 9000,
        "maxocwtime": s.longest,
    }
    return table, right(c)


@export
def avaya_split_summary(c):
    s = by_interval(c[c.queue == "Sales"])
    table = {
        "Date": s["at"].dt.date,
        "Time": s["at"].dt.strftime("%H:%M"),
        "Avg Speed Ans": (s.delay / s.ok).fillna(0),
        "Avg Aban Time": (s.lost_wait / s.lost).fillna(0),
        "ACD Calls": s.ok,
        "Avg ACD Time": (s.talk / s.ok).fillna(0),
        "Avg ACW Time": (s.wrap / s.ok).fillna(0),
        "Aban Calls": s.lost,
        "Max Delay": s.longest,
        "Flow In": 0,
        "% ACD Time": (s.talk / 90).round(2),
        "% Ans Calls": (100 * s.ok / s.offered).round(2),
    }
    c = c[c.queue == "Sales"]
    return table, right(c, c.talk + c.wrap, service_level=np.nan)


@export
def asterisk_queue_log(c):
    c = queued(c)

    def rows(event, seconds, *data):
        agent = "SIP/" + c.agent if event.startswith("CO") else "NONE"
        columns = {"time": after(c, seconds), "callid": c.id, "queuename": c.queue}
        columns |= {"agent": agent, "event": event}
        return pd.DataFrame(columns | {f"data{k + 1}": value for k, value in enumerate(data)})

    table = pd.concat(
        [
            rows("ENTERQUEUE", 0, None, c.caller, 1),
            rows("RINGNOANSWER", c.wait // 2, 15000)[c.wait > 30],
            rows("CONNECT", c.wait, c.wait, c.id, 2)[c.ok],
            rows("COMPLETECALLER", c.wait + c.talk, c.wait, c.talk, 1)[c.ok & (c.talk % 2 == 0)],
            rows("COMPLETEAGENT", c.wait + c.talk, c.wait, c.talk, 1)[c.ok & (c.talk % 2 == 1)],
            rows("ABANDON", c.wait, 1, 1, c.wait)[c.lost],
        ]
    )
    return table.sort_values("time", kind="stable"), right(c, c.talk)


@export
def daily_summary(c):
    s = by_interval(c)
    table = {
        "Interval": s["at"],
        "Queue": s.queue,
        "Incoming Calls": s.offered,
        "Answered Calls": s.ok,
        "Answer Rate": (100 * s.ok / s.offered).round(2).astype(str) + "%",
        "Abandoned Calls": s.lost,
        "Answer Speed (AVG)": clock(s.delay / s.ok),
        "Talk Duration (AVG)": clock(s.talk / s.ok),
        "Waiting Time (AVG)": clock(s.wait / s.offered),
        "Service Level (20 Seconds)": (100 * s.in_time / s.offered).round(2).astype(str) + "%",
    }
    return table, right(c, c.talk, patience_seconds=None)


@export
def lengths_with_a_flag(c):
    c = queued(c)
    table = {
        "call_id": c.index + 1,
        "date": c.start.dt.date,
        "daily_caller": c.groupby(c.start.dt.date).cumcount() + 1,
        "call_started": c.start.dt.strftime("%I:%M:%S %p"),
        "call_answered": after(c, c.wait).dt.strftime("%I:%M:%S %p"),
        "call_ended": after(c, c.wait + c.talk).dt.strftime("%I:%M:%S %p"),
        "wait_length": c.wait,
        "service_length": c.talk,
        "meets_standard": c.wait <= 60,
    }
    return table, right(c, c.talk)


@export
def with_outbound_calls(c):
    c = queued(c)
    is_out = (c.index % 4 == 0) & c.ok
    table = {
        "Start": c.start,
        "Direction": np.where(is_out, "Outbound", "Inbound"),
        "Result": fate(c, "Call connected", "Missed"),
        "Wait Time": c.wait * ~is_out,
        "Talk Time (min)": (c.talk / 60).round(2),
    }
    return table, right(c[~is_out], c.talk[~is_out])


@export
def zendesk_with_voicemail(c):
    """A message left is "completed" too, and a caller who hangs up on hold was answered."""
    table, _ = zendesk_talk(c)
    is_message, on_hold = c.lost & (c.menu % 2 == 0), c.ok & (c.hold > 100)
    status = table["completion_status"].mask(is_message, "completed")
    table |= {"completion_status": status.mask(on_hold, "abandoned_on_hold")}
    return table | {"voicemail": is_message}, right(c[~is_message])


@export
def five9_without_handle_time(c):
    table, figures = five9_call_log(c)
    del table["HANDLE TIME"]
    return table, figures


@export
def five9_with_two_talk_times(c):
    table, figures = five9_without_handle_time(c)
    return table | {"TALK TIME LESS HOLD AND PARK": clock(c.talk)}, figures


@export
def genesys_without_handle_time(c):
    table, figures = genesys_queue_performance(c)
    del table["Avg Handle"]
    return table, figures


@export
def cisco_enterprise_interval(c):
    s = by_interval(c)
    table = {
        "DateTime": s["at"],
        "CallTypeID": s.queue.map({"Sales": 5011, "Support": 5012}),
        "CallsOffered": s.offered,
        "CallsAnswered": s.ok,
        "CallsHandled": s.ok,
        "TotalCallsAband": s.lost,
        "AnswerWaitTime": s.delay,
        "CallDelayAbandTime": s.lost_wait,
        "HandleTime": s.handle,
        "TalkTime": s.talk,
        "HoldTime": s.hold,
        "ServiceLevelAband": s.lost_soon,
        "ServiceLevelCallsOffered": s.offered,
        "ServiceLevelCalls": s.in_time,
        "ServiceLevelType": 1,
    }
    return table, right(c)


@export
def cisco_call_manager(c):
    c = queued(c)
    start = c.start.astype("datetime64[s]").astype(int)
    table = {
        "cdrRecordType": 1,
        "globalCallID_callId": 400000 + c.index,
        "dateTimeOrigination": start,
        "callingPartyNumber": c.caller,
        "origCause_value": np.where(c.talk % 2, 0, 16),
        "dateTimeConnect": (start + c.wait) * c.ok,
        "dateTimeDisconnect": start + c.wait + c.talk,
        "duration": c.talk,
    }
    return table, right(c, c.talk)


@export
def avaya_call_history(c):
    c = queued(c)
    table = {
        "callid": 70000 + c.index,
        "segstart": c.start,
        "segstop": after(c, c.wait + c.handle),
        "disposition": fate(c, 2, 3),
        "disptime": c.wait,
        "queuetime": c.wait - c.wait.clip(upper=4) * c.ok,
        "ringtime": c.wait.clip(upper=4) * c.ok,
        "talktime": c.talk,
        "ansholdtime": c.hold,
        "acwtime": c.wrap,
        "duration": c.wait + c.handle,
        "anslogin": c.agent,
    }
    return table, right(c)


@export
def avaya_office(c):
    c = queued(c)
    table = {
        "Call Start": c.start.dt.strftime("%Y/%m/%d %H:%M:%S"),
        "Connected Time": clock(c.talk),
        "Ring Time": c.wait,
        "Caller": c.caller,
        "Call ID": 1000000 + c.index,
        "Continuation": 0,
        "Hold Time": c.hold,
        "Park Time": 0,
    }
    return table, right(c, c.talk + c.hold)


@export
def nice_call_detail(c):
    table = {
        "Contact_ID": 5000000 + c.index,
        "Skill_Name": c.queue,
        "Agent_Name": "User " + c.agent,
        "Start_Date": c.start.dt.strftime("%m/%d/%Y"),
        "start_time": c.start.dt.strftime("%H:%M:%S"),
        "PreQueue": c.menu,
        "InQueue": c.wait,
        "Agent_Time": c.talk + c.hold,
        "PostQueue": 0,
        "ACW_Time": c.wrap,
        "Total_Time_Plus_Disposition": c.length + c.wrap,
        "Abandon_Time": c.wait * c.lost,
        "Abandon": fate(c, "N", "Y", "N"),
        "SLA": (c.wait > 20).astype(int),
        "Hold_Time": c.hold,
    }
    return table, right(c)


@export
def twilio_flex(c):
    c = queued(c)
    table = {
        "Segment": c.id,
        "Date": c.start.dt.strftime("%m/%d/%Y"),
        "Time": c.start.dt.strftime("%H:%M"),
        "Abandoned": fate(c, "No", "Yes"),
        "Abandoned Phase": fate(c, None, "Queue"),
        "Agent": "User " + c.agent,
        "Abandon Time": c.wait.where(c.lost),
        "Queue Time": c.wait.where(c.ok),
        "Talk Time": c.talk.where(c.ok),
        "Wrap Up Time": c.wrap.where(c.ok),
    }
    return table, right(c, c.talk + c.wrap)


@export
def talkdesk(c):
    c = queued(c)
    table = {
        "Call Type": fate(c, "inbound", "abandoned").mask(c.lost & (c.wait < 6), "short_abandoned"),
        "Start Time": c.start,
        "End Time": after(c, c.wait + c.talk),
        "Talk Time": clock(c.talk),
        "Waiting Time": clock(c.wait),
        "Agent Speed to Answer": clock(c.wait.clip(upper=5) * c.ok),
        "Holding Time": clock(c.hold * 0),
        "Agent Name": "User " + c.agent,
    }
    return table, right(c, c.talk)


@export
def dialpad(c):
    c = queued(c)
    table = {
        "date_started": c.start,
        "call_id": c.id,
        "category": fate(c, "incoming", "abandoned"),
        "date_connected": after(c, c.wait).where(c.ok),
        "date_ended": after(c, c.wait + c.talk),
        "time_to_answer": (c.wait / 60).round(2).where(c.ok),
        "talk_duration": (c.talk / 60).round(2).where(c.ok),
    }
    return table, right(c, c.talk)


@export
def vicidial(c):
    c = queued(c)
    table = {
        "closecallid": 8000 + c.index,
        "call_date": c.start,
        "length_in_sec": c.wait + c.talk,
        "status": fate(c, "SALE", "DROP").mask(c.ok & (c.talk % 3 > 0), "INFO"),
        "user": c.agent.fillna("VDCL"),
        "queue_seconds": c.wait,
        "term_reason": fate(c, "CALLER", "ABANDON").mask(c.ok & (c.talk % 2 > 0), "AGENT"),
        "queue_position": 1 + c.wait // 40,
    }
    return table, right(c, c.talk)


@export
def city_service_line(c):
    c = queued(c)
    table = {
        "AGENTDISPID": c.agent,
        "CALLCREATEDTIME": c.start.dt.strftime("%m/%d/%Y %I:%M:%S %p"),
        "ANSWERSPEEDSECS": c.wait,
        "TALKTIMESECS": c.talk,
        "WRAPTIMESECS": c.wrap,
        "SERVICELEVEL": (c.wait <= 30).astype(int),
        "ABANDONED": c.lost.astype(int),
        "ANSWERED": c.ok.astype(int),
    }
    return table, right(c, c.talk + c.wrap)


@export
def course_exercise(c):
    c = queued(c)
    table = {
        "Agent_Name": ("Executives " + c.agent).fillna("#N/A"),
        "Agent_ID": ("1000" + c.agent).fillna("#N/A"),
        "Queue_Time(Secs)": c.wait,
        "Date_&_Time": c.start,
        "Time": c.start.dt.hour,
        "Duration(hh:mm:ss)": clock(c.talk),
        "Call_Seconds (s)": c.talk,
        "Call_Status": fate(c, "answered", "abandon").mask(c.talk > 600, "transfer"),
        "Wrapped _By": fate(c, "Agent", None).mask(c.wrap > 50, "AutoWrapped"),
        "Ringing": "YES",
        "IVR _Duration": clock(c.menu),
    }
    return table, right(c, c.talk)


@export
def asterisk_raw_queue_log(c):
    table, figures = asterisk_queue_log(c)
    table["time"] = table["time"].astype("datetime64[s]").astype(int)
    pauses = table.iloc[::40].assign(callid="NONE", agent="SIP/101", event="PAUSE", data1=None)
    return pd.concat([table, pauses]).sort_values("time", kind="stable"), figures


@export
def report_with_overflow(c):
    s = by_interval(c)
    table = {
        "Interval": s["at"],
        "Queue": s.queue,
        "Offered": s.offered + s.held,
        "Answered": s.ok,
        "Abandoned": s.lost,
        "Overflow Out": s.held,
        "Answered in SL": s.in_time,
        "Wait Time": s.delay,
        "Handle Time": s.handle,
    }
    offered = table["Offered"].sum()
    level = s.in_time.sum() / offered
    return table, right(c, offered=offered, service_level=level, patience_seconds=np.nan)


@export
def report_in_decimal_minutes(c):
    s = by_interval(c)
    table = {
        "Interval": s["at"],
        "Queue": s.queue,
        "Calls Offered": s.offered,
        "Calls Abandoned": s.lost,
        "SL Threshold": 20,
        "SL Goal": 80,
        "SL": (100 * s.in_time / s.offered).round(1),
        "ASA": (s.delay / s.ok).round(1),
        "AHT (min)": (s.handle / s.ok / 60).round(2),
    }
    return table, right(c, patience_seconds=np.nan)


@export
def log_with_wait_in_seconds_and_talk_in_minutes(c):
    c = queued(c)
    table = {
        "Start": c.start,
        "Status": fate(c, "Answered", "Abandoned"),
        "Wait": c.wait,
        "Talk Minutes": (c.talk / 60).round(2),
    }
    return table, right(c, c.talk)
