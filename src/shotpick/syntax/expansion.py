"""From a dependency tree to its polynomial (Liu et al. 2022).

A leaf with label l is x_l. An inner node is y_l plus the product of its children. Several roots multiply.
"""

from typing import NamedTuple

import numpy as np

from shotpick.kernels import inlined, kernel

COUNTLESS = 2.0**62
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class Polynomial(NamedTuple):
    """Term t is `coefficients[t]` times every `variables[v]` to the power of `exponents[v, t]`."""

    variables: np.ndarray
    exponents: np.ndarray
    coefficients: np.ndarray


@kernel
def variables_of(heads: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each token's variable: 2l stands for x_l, and 2l + 1 for y_l."""
    variables = np.empty(len(heads), np.int64)
    for token in range(len(heads)):
        variables[token] = 2 * labels[token]
    for head in heads:
        if head:
            variables[head - 1] |= 1
    return variables


@kernel
def children_first(heads: np.ndarray) -> np.ndarray:
    """The tokens, with the leaves first and every token before its head."""
    waiting = np.zeros(len(heads) + 1, np.int64)
    for head in heads:
        waiting[head] += 1
    order = np.empty(len(heads), np.int64)
    ready = 0
    for token in range(len(heads)):
        if waiting[token + 1] == 0:
            order[ready] = token
            ready += 1
    for position in range(len(heads)):
        head = heads[order[position]]
        waiting[head] -= 1
        if head and waiting[head] == 0:
            order[ready] = head - 1
            ready += 1
    return order


@kernel
def unmerged_terms(heads: np.ndarray) -> int:
    """How many terms there are before like ones merge, which is also the sum of the coefficients."""
    products = np.zeros(len(heads) + 1)
    for token in children_first(heads):
        head = heads[token]
        products[head] = min(max(products[head], 1.0) * (1.0 + products[token + 1]), COUNTLESS)
    return int(products[0])


@kernel
def expand(heads: np.ndarray, labels: np.ndarray) -> Polynomial:
    """The polynomial of a tree that is not empty. Ask `unmerged_terms` first: it may not fit in memory.

    While it grows, a term is a row of integers: the coefficient, then the exponents as bit fields.
    Multiplying two terms adds their fields, a whole word at a time.
    """
    token_variables = variables_of(heads, labels)
    occurrences = np.zeros(token_variables.max() + 1, np.int64)
    for variable in token_variables:
        occurrences[variable] += 1
    words, shifts, masks = _bit_fields(occurrences)

    one = np.zeros((1, words.max() + 1), np.int64)
    one[0, 0] = 1
    products = [one] * (len(heads) + 1)
    for token in children_first(heads):
        variable = token_variables[token]
        terms = one.copy()
        terms[0, words[variable]] = 1 << shifts[variable]
        if variable & 1:
            terms = _add_term(products[token + 1], terms)
            products[token + 1] = one
        products[heads[token]] = _multiply(products[heads[token]], terms)
    return _unpack(products[0], words, shifts, masks)


@kernel
def _bit_fields(occurrences: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each variable's exponent lies. No exponent exceeds the variable's occurrences."""
    words, shifts, masks = np.zeros_like(occurrences), np.zeros_like(occurrences), np.zeros_like(occurrences)
    word, shift = 1, 0
    for variable in range(len(occurrences)):
        width = 0
        while occurrences[variable] >> width:
            width += 1
        if shift + width > 63:
            word, shift = word + 1, 0
        words[variable], shifts[variable], masks[variable] = word, shift, (1 << width) - 1
        shift += width
    return words, shifts, masks


@kernel
def _add_term(terms: np.ndarray, new: np.ndarray) -> np.ndarray:
    total = np.empty((len(terms) + 1, terms.shape[1]), np.int64)
    merged = False
    for term in range(len(terms)):
        for word in range(terms.shape[1]):
            total[term, word] = terms[term, word]
        if _alike(terms, term, new, 0):
            total[term, 0] += 1
            merged = True
    for word in range(terms.shape[1]):
        total[-1, word] = new[0, word]
    return total[: len(total) - merged]


@kernel
def _multiply(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    product = np.empty((len(left) * len(right), left.shape[1]), np.int64)
    can_merge = len(left) > 1 and len(right) > 1
    bits = 1
    while can_merge and 1 << bits < 2 * len(product):
        bits += 1
    table = np.zeros(1 << bits, np.int32)  # Open addressing; an entry is a row of `product`, plus one.
    count = 0
    for i in range(len(left)):
        for j in range(len(right)):
            product[count, 0] = left[i, 0] * right[j, 0]
            mixed = np.uint64(0)
            for word in range(1, product.shape[1]):
                product[count, word] = left[i, word] + right[j, word]
                mixed = (mixed ^ np.uint64(product[count, word])) * GOLDEN_RATIO
            if can_merge:
                slot = np.int64(mixed >> np.uint64(64 - bits))
                while table[slot] and not _alike(product, table[slot] - 1, product, count):
                    slot = (slot + 1) & (len(table) - 1)
                if table[slot]:
                    product[table[slot] - 1, 0] += product[count, 0]
                    continue
                table[slot] = count + 1
            count += 1
    return product[:count]


@inlined
def _alike(these: np.ndarray, this: int, those: np.ndarray, that: int) -> bool:
    difference = 0
    for word in range(1, these.shape[1]):
        difference |= these[this, word] ^ those[that, word]
    return difference == 0


@kernel
def _unpack(terms: np.ndarray, words: np.ndarray, shifts: np.ndarray, masks: np.ndarray) -> Polynomial:
    variables = np.flatnonzero(masks)
    exponents = np.empty((len(variables), len(terms)), np.int16)
    for row, variable in enumerate(variables):
        word, shift, mask = words[variable], shifts[variable], masks[variable]
        for term in range(len(terms)):
            exponents[row, term] = terms[term, word] >> shift & mask
    return Polynomial(variables, exponents, terms[:, 0].copy())
