"""The smoothers: each one's name, and its module and class under `smoothers`.

It imports nothing, so a command's help can list them without loading SciPy.
"""

SMOOTHER_CLASSES = {
    "auto": ("mixture", "Mixture"),
    "spline": ("spline", "Spline"),
    "local-polynomial": ("local_polynomial", "LocalPolynomial"),
    "kernel": ("local_polynomial", "Kernel"),
    "lowess": ("lowess", "Lowess"),
    "wavelet": ("wavelet", "Wavelet"),
    "free-knot": ("free_knot", "FreeKnot"),
}
