"""Lower bounds on Polynomial Distance. docs/polynomial.md proves them."""

import numpy as np

from shotpick.kernels import kernel
from shotpick.syntax.expansion import Polynomial


@kernel
def count_holders(polynomial: Polynomial, token_variables: np.ndarray) -> np.ndarray:
    """For the e-th token of each variable, the number of terms in which its exponent reaches e."""
    holders = np.zeros(len(token_variables), np.uint32)
    for row, variable in enumerate(polynomial.variables):
        exponents, level = polynomial.exponents[row], 0
        for token in range(len(holders)):
            if token_variables[token] == variable:
                level += 1
                count = 0
                for term in range(len(exponents)):
                    count += exponents[term] >= level
                holders[token] = count
    return holders


@kernel
def unshared(variables: np.ndarray, holders: np.ndarray, others: np.ndarray, size: int) -> int:
    spare = np.zeros(size, np.int64)
    for variable in others:
        spare[variable] += 1
    total = 0
    for token in range(len(variables)):
        spare[variables[token]] -= 1
        if spare[variables[token]] < 0:
            total += holders[token]
    return total
