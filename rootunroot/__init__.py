from .core.estimate import estimate, estimate_counts
from .core.smoothers import Kernel, LocalPolynomial, Spline
