"""Turn a query and the sentences marked as fitting or not into one better query vector."""

import numpy as np

from retrieval.engine.method import unit

PULL = 0.7  # of many fitting sentences, where the query's own is 1
PUSH = 0.15  # of many that do not fit
DOUBT = 2  # this many marks have half of that force
RIDGE = 4.0


def refine(query: np.ndarray, fitting: np.ndarray, unfitting: np.ndarray) -> np.ndarray:
    """The unit vector to search with, given the query's vector and those of the marked sentences, as rows.

    The query moves as in Rocchio's method. A ridge regression on what it still gets wrong then corrects it.
    Marked sentences are all near the query, so the regression learns only from their differences.
    """
    moved = unit(query + PULL * _cautious_mean(fitting) - PUSH * _cautious_mean(unfitting))
    marked = np.vstack([fitting, unfitting])
    if not len(marked):
        return moved
    errors = (np.arange(len(marked)) < len(fitting)) - marked @ moved
    differences = marked - marked.mean(axis=0)
    spread = differences.T @ differences + RIDGE * np.eye(len(query))
    return unit(moved + np.linalg.solve(spread, differences.T @ errors))


def _cautious_mean(rows: np.ndarray) -> np.ndarray:
    return rows.sum(axis=0) / (len(rows) + DOUBT)
