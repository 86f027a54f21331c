"""Polynomial Distance between two expanded polynomials."""

import numpy as np

from shotpick.kernels import kernel
from shotpick.syntax.expansion import Polynomial


@kernel
def sum_of_nearest(these: Polynomial, those: Polynomial, limit: float) -> int:
    """The sum over these terms of the distance to the nearest of those; it stops once over `limit`."""
    base = np.zeros(len(those.coefficients), np.int64)
    rows = np.full(len(these.variables), -1)
    for other_row, variable in enumerate(those.variables):
        base += those.exponents[other_row]
        for row in range(len(rows)):
            if these.variables[row] == variable:
                rows[row] = other_row
    distances = np.empty_like(base)
    total = 0
    for term, coefficient in enumerate(these.coefficients):
        for other in range(len(base)):
            distances[other] = base[other] + abs(coefficient - those.coefficients[other])
        for row in range(len(rows)):
            exponent = these.exponents[row, term]
            total += exponent
            if exponent and rows[row] >= 0:
                exponents = those.exponents[rows[row]]
                for other in range(len(base)):
                    distances[other] -= 2 * min(exponent, exponents[other])
        total += distances.min()
        if total > limit:
            break
    return total
