"""The days-by-intervals model, forecasts, backtests and queues."""
