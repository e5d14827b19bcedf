"""Figures of forecasts, staffing, shifts and the check."""
