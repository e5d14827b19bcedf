"""`smooth`: checking its arguments, and setting up the fit."""

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.arrays import Floats, Mask, as_floats
from rootunroot.core.binning.passes import extremes, in_threads
from rootunroot.core.numerics.kernels import KERNELS
from rootunroot.core.weights import weight_exponent
from rootunroot.errors import InputError, check_amount, check_choice

from .bandwidth import cross_validated_bandwidth
from .curve import SmoothCurve
from .design import DESIGNS, DesignDensity, reference_bandwidth
from .groups import Sample


def smooth(
    x: ArrayLike,
    y: ArrayLike,
    degree: int = 1,
    bandwidth: float | str = "auto",
    kernel: str = "gaussian",
    weights: str | float | ArrayLike = "none",
    *,
    design: str = "kernel",
    design_bandwidth: float | str = "auto",
) -> SmoothCurve:
    """Smooth `y` on `x` with Einbeck's design-weighted local polynomial.

    At t it minimises sum K((x_i - t)/h) a(x_i) (y_i - sum_j b_j (x_i - t)^j)^2. The design weights
    a are a power of the estimated density of the x_i. Pairs with a missing value are left out.

    Args:
        degree: 0 to 3.
        bandwidth: h, or "auto" to leave one out, which is done without design weights.
        kernel: "gaussian", whose h is its deviation; or "epanechnikov", "tricube" or "uniform",
            whose h is a half-width.
        weights: "none", "robust", "inverse", an exponent of the density, or one weight a point.
        design: The density estimate, "kernel" or "root-unroot".
        design_bandwidth: For the kernel estimate; "auto" is Silverman's rule.

    >>> import numpy as np, rootunroot as ru
    >>> x = np.linspace(0, 3, 100)
    >>> curve = ru.smooth(x, x**2, degree=2, bandwidth=0.5, weights="robust")
    >>> print(f"{curve.predict(2.0):.3f} {curve.predict(2.0, derivative=1):.3f}")
    4.000 4.000
    """
    if degree not in range(4):
        raise InputError(f"degree must be 0, 1, 2 or 3; got {degree!r}.")
    check_amount("bandwidth", bandwidth)
    check_amount("design_bandwidth", design_bandwidth)
    check_choice("kernel", kernel, KERNELS)
    check_choice("design", design, DESIGNS)
    is_named = np.ndim(weights) == 0
    exponent = weight_exponent(weights) if is_named else 0.0  # type: ignore[arg-type]
    sample, used = _checked_sample(x, y, None if is_named else weights)

    width = (
        cross_validated_bandwidth(sample, int(degree), kernel)
        if bandwidth == "auto"
        else float(bandwidth)
    )
    design_width = (
        reference_bandwidth(sample) if design_bandwidth == "auto" else float(design_bandwidth)
    )
    finest = min(width, 16 * design_width)
    points = sample.grouped(finest, sharp_edges=kernel != "gaussian")
    if np.count_nonzero(points.x[1:] != points.x[:-1]) < degree:
        raise InputError(f"Degree {degree} needs at least {degree + 1} different values of x.")
    left_out = 0 if used is None else len(used) - len(sample)
    notes = (f"{left_out:,} points with a missing value or no weight were left out.",) * bool(
        left_out
    )
    density = DesignDensity(sample, points, design, design_width)
    return SmoothCurve(sample, points, used, density, width, int(degree), kernel, exponent, notes)


def _checked_sample(
    x: ArrayLike, y: ArrayLike, weights: ArrayLike | None
) -> tuple[Sample, Mask | None]:
    given = {"x": x, "y": y} | ({} if weights is None else {"weights": weights})
    columns: list[Floats] = [
        np.atleast_1d(as_floats(name, v).squeeze()) for name, v in given.items()
    ]
    if any(column.ndim != 1 or column.shape != columns[0].shape for column in columns):
        shapes = ", ".join(f"{name} {c.shape}" for name, c in zip(given, columns, strict=True))
        raise InputError(f"Give columns of one length; the shapes are {shapes}.")
    if not len(columns[0]):
        raise InputError("x is empty: there is nothing to smooth.")
    ends = extremes(columns[0])
    used: Mask | None = None
    total = sum(in_threads(lambda part: columns[1][part].sum(), len(columns[1])))
    if weights is not None or not np.isfinite([*ends, total]).all():
        for name, column in zip(given, columns, strict=True):
            if np.isinf(column).any() or (name == "weights" and (column < 0).any()):
                raise InputError(
                    f"{name} holds infinite{' or negative' * (name == 'weights')} values."
                )
        used = np.asarray(np.all([*np.isfinite(columns), *(w > 0 for w in columns[2:])], axis=0))
        columns = [column[used] for column in columns]
        if not used.any():
            raise InputError("No point has both x and y: there is nothing to smooth.")
        ends = extremes(columns[0])
    if ends[0] == ends[1]:
        raise InputError(f"Every x is {ends[0]:g}, so there is no curve to draw.")
    return Sample(columns[0], columns[1], None if weights is None else columns[2], *ends), used
