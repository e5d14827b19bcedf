"""Symmetric banded systems, in LAPACK's lower storage: band[d, j] is entry (j + d, j)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dtbtrs
from scipy.sparse import csr_array

from .arrays import Floats, Ints


@dataclass(frozen=True)
class Rows:
    """A matrix X whose row i holds `values[i]` in `columns[i]`, at most `reach` apart."""

    columns: Ints
    values: Floats
    width: int
    reach: int

    @cached_property
    def matrix(self) -> csr_array:
        starts = np.arange(0, self.values.size + 1, self.values.shape[1])
        parts = (self.values.ravel(), self.columns.ravel(), starts)
        return csr_array(parts, shape=(len(self.values), self.width))

    @cached_property
    def _pairs(self) -> tuple[Ints, Floats, Floats]:
        """For each pair of entries in a row: its place in the band, product, and share."""
        first, second = self.columns[:, :, None], self.columns[:, None, :]
        distance = np.abs(first - second)
        places = distance * self.width + np.minimum(first, second)
        products = self.values[:, :, None] * self.values[:, None, :]
        return places, products, np.where(distance == 0, products, products / 2)

    def gram(self, weights: Floats) -> Floats:
        """X' diag(weights) X."""
        places, _, shares = self._pairs
        terms = shares * weights[:, None, None]
        band = np.bincount(places.ravel(), terms.ravel(), (self.reach + 1) * self.width)
        return band.reshape(self.reach + 1, self.width)  # type: ignore[return-value]

    def quadratic_forms(self, band: Floats) -> Floats:
        """The diagonal of X M X' for a banded M."""
        places, products, _ = self._pairs
        return np.einsum("ijk,ijk->i", band.ravel()[places], products)


def band_of_inverse(cholesky: Floats) -> Floats:
    """The entries of A^-1 that lie within A's band, from A's lower Cholesky factor.

    Takahashi's recurrence, Z[i, i+d] = [d = 0] / L[i,i]^2 - sum_k L[i+k,i] / L[i,i] Z[i+k, i+d],
    is itself a banded triangular system in those entries, so LAPACK runs it in one call.
    """
    rows, size = cholesky.shape
    reach = rows - 1
    upper = reach * rows
    system = np.zeros((upper + 1, size * rows), order="F")
    for k in range(1, min(rows, size)):
        multiplier = cholesky[k, : size - k] / cholesky[0, : size - k]
        for d in range(rows):
            unknown = min(k, d) * rows + abs(k - d)
            system[upper - (unknown - d), unknown::rows][: size - k] = multiplier
    right = np.zeros((size, rows))
    right[:, 0] = cholesky[0] ** -2.0
    entries, _ = dtbtrs(system, right.reshape(-1, 1), uplo="U", diag="U")
    return np.ascontiguousarray(entries.reshape(size, rows).T)
