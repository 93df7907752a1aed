"""Turn a query and the sentences marked as fitting or not into one better query vector."""

import numpy as np

from retrieval.engine.method import unit


def refine(query: np.ndarray, fitting: np.ndarray, unfitting: np.ndarray) -> np.ndarray:
    """The unit vector to search with, given the query's vector and those of the marked sentences, as rows."""
    return unit(query + 2 * fitting.sum(axis=0) / (len(fitting) + 2) - unfitting.sum(axis=0) / (len(unfitting) + 4))
