"""Every setting of a plan."""

from rootunroot.planning.forecast.settings import ForecastSettings
from rootunroot.planning.queues.settings import StaffingSettings
from rootunroot.planning.shifts.settings import ShiftSettings


class PlanSettings(ShiftSettings, StaffingSettings, ForecastSettings):
    """The keywords of `rootunroot.plan`: what to forecast, the service to give, and the shifts."""
