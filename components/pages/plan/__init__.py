"""Plan: what is coming, how many agents does it take, on which shifts, and would it have worked?"""

from ..topic_page import TopicPage
from . import forecast, staffing

PAGE = TopicPage("Plan", [*forecast.MAIN, *staffing.MAIN, *forecast.FOLDS, *staffing.FOLDS])
