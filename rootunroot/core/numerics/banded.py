"""Symmetric banded systems, in LAPACK's lower storage: band[d, j] is entry (j + d, j)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dtbtrs
from scipy.sparse import csr_array

from rootunroot.core.arrays import Floats, Ints


@dataclass(frozen=True)
class SparseRows:
    """A matrix X whose row i holds `values[i]` in `columns[i]`, at most `reach` apart."""

    columns: Ints
    values: Floats
    width: int
    reach: int

    @cached_property
    def matrix(self) -> csr_array:
        """X."""
        starts = np.arange(0, self.values.size + 1, self.values.shape[1])
        parts = (self.values.ravel(), self.columns.ravel(), starts)
        return csr_array(parts, shape=(len(self.values), self.width))

    @cached_property
    def transposed(self) -> csr_array:
        """X'."""
        return self.matrix.T

    @cached_property
    def _pairs(self) -> tuple[csr_array, csr_array]:
        """Products of two entries of a row, at their place in the band: whole, and as one half."""
        first, second = np.triu_indices(self.columns.shape[1])
        left, right = self.columns[:, first], self.columns[:, second]
        distance = np.abs(left - right)
        products = self.values[:, first] * self.values[:, second] * np.where(first == second, 1, 2)
        places = distance * self.width + np.minimum(left, right)
        width = (self.reach + 1) * self.width
        shares = np.where(distance == 0, products, products / 2)
        whole = SparseRows(places, products, width, 0).matrix
        return whole, SparseRows(places, shares, width, 0).transposed

    def gram(self, weights: Floats) -> Floats:
        """X' diag(weights) X."""
        return (self._pairs[1] @ weights).reshape(self.reach + 1, self.width)

    def quadratic_forms(self, band: Floats) -> Floats:
        """The diagonal of X M X' for a banded M."""
        return self._pairs[0] @ band.ravel()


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
