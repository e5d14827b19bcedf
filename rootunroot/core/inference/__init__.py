"""How sure a fit is: bands, comparisons, peaks and diagnostics."""
