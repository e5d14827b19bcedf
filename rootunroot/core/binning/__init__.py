"""From points to counts: the axis, the support, rounding and the bins."""
