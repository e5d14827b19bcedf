"""Slow, obvious versions of the fast routines, written straight from the formulas."""

import numpy as np

KERNELS = {
    "gaussian": lambda u: np.exp(-(u**2) / 2),
    "epanechnikov": lambda u: np.where(abs(u) < 1, 1 - u**2, 0),
    "tricube": lambda u: np.where(abs(u) < 1, (1 - abs(u) ** 3) ** 3, 0),
    "uniform": lambda u: np.where(abs(u) <= 1, 1.0, 0),
}


def spline_hat(weights, penalty, periodic):
    """Green and Silverman's (W + penalty Q R^-1 Q')^-1 W on the bins that have weight."""
    x = np.flatnonzero(weights)
    n = len(x)
    gaps = np.diff(x, append=x[0] + len(weights))
    q, r = np.zeros((n, n)), np.zeros((n, n))
    for j in range(n):
        before, after = (j - 1) % n, (j + 1) % n
        q[before, j] += 1 / gaps[before]
        q[j, j] -= 1 / gaps[before] + 1 / gaps[j]
        q[after, j] += 1 / gaps[j]
        r[j, j] = (gaps[before] + gaps[j]) / 3
        r[j, after] = r[after, j] = gaps[j] / 6
    if not periodic:
        q, r = q[:, 1:-1], r[1:-1, 1:-1]
    w = np.diag(weights[x])
    hat = np.zeros((len(weights), len(weights)))
    hat[np.ix_(x, x)] = np.linalg.solve(w + penalty * q @ np.linalg.solve(r, q.T), w)
    return hat


def local_hat(weights, bandwidth, degree, kernel, periodic):
    """One weighted least-squares fit for each bin that has weight."""
    size = len(weights)
    hat = np.zeros((size, size))
    for k in np.flatnonzero(weights):
        offsets = np.arange(size) - k
        if periodic:
            offsets = (offsets + size // 2) % size - size // 2
        u = offsets / bandwidth
        root_weights = np.sqrt(KERNELS[kernel](u) * weights)
        design = np.vander(u, degree + 1, increasing=True) * root_weights[:, None]
        hat[k] = np.linalg.pinv(design)[0] * root_weights
    return hat


def path_length(hat, noise, periodic):
    rows = hat * np.sqrt(noise)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    if periodic:
        rows = np.vstack([rows, rows[:1]])
    return np.linalg.norm(np.diff(rows, axis=0), axis=1).sum()
