"""The model of days by intervals, its forecasts and its backtest."""
