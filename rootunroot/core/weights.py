"""Design weights: a power of the estimated density."""

import numpy as np

from rootunroot.errors import InputError, is_number

from .arrays import Floats

NAMED_EXPONENTS = {"none": 0.0, "robust": 1.0, "inverse": -1.0}

_DENSITY_FLOOR = 0.01  # of the mean density: inverse weights must stay finite
_LEAST_LOG_WEIGHT = -150.0  # Squares of weights must not underflow.


def weight_exponent(weights: str | float) -> float:
    """The power of the density that a name or a number stands for."""
    if isinstance(weights, str) and weights in NAMED_EXPONENTS:
        return NAMED_EXPONENTS[weights]
    if not is_number(weights):
        raise InputError(
            f"weights must be {', '.join(NAMED_EXPONENTS)} or an exponent; got {weights!r}.",
            "weights",
        )
    return float(weights)


def design_weights(density: Floats, exponent: float) -> Floats:
    """density ** exponent, with the density floored and the largest weight scaled to 1."""
    logs = exponent * np.log(np.maximum(density, _DENSITY_FLOOR * density.mean()))
    return np.exp(np.maximum(logs - logs.max(), _LEAST_LOG_WEIGHT))
