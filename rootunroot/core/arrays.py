"""Array types, and the conversion of what users pass into them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rootunroot.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def as_floats(name: str, values: ArrayLike) -> Floats:
    """`values` as a float array, without a copy where it already is one.

    Anything with NumPy's array protocol will do, such as a pandas, Polars or Arrow column or
    table. A value that is masked, null or `pandas.NA` becomes NaN.
    """
    try:
        array = np.asarray(values)
        if array.dtype == object and hasattr(values, "isna"):
            array = np.where(values.isna(), np.nan, array)  # pandas' NA refuses to be a float.
        if array.dtype.kind not in "Mmc":
            array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        is_lazy = hasattr(values, "collect")
        advice = "Call its collect() first" if is_lazy else "For dates as text, use read_arrivals"
        raise InputError(f"{name} must hold numbers only ({error}). {advice}.", name) from None
    if array.dtype != np.float64:
        raise InputError(
            f"{name} must hold real numbers, not {array.dtype}. "
            "For dates and times, use read_arrivals.",
            name,
        )
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, array)
    return array


def frozen(array: Floats) -> Floats:
    """`array`, made read-only: results share their arrays with caches."""
    array.setflags(write=False)
    return array


def runs(mask: Mask) -> Ints:
    """The start and stop of each run of True, a row a run."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
