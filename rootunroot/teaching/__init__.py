"""Simulated data and the talks' experiments, as numbers.

`root_talk` has Brown's experiments, `design_talk` Einbeck's, and `asymptotics` his formulas.
`densities` has test densities, and `simulate` call logs.
"""
