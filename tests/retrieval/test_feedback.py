import numpy as np
import pytest

from retrieval.engine.feedback import refine
from retrieval.engine.method import unit

QUERY, WANTED, UNWANTED = np.eye(3, dtype=np.float32)
GOOD, BAD = unit(np.array([QUERY + WANTED, 1.1 * QUERY + UNWANTED]))


def rows(vector, count):
    return np.tile(vector, (count, 1))


def test_without_marks_the_query_stays_as_it_is():
    assert refine(QUERY, rows(GOOD, 0), rows(BAD, 0)).tolist() == QUERY.tolist()


@pytest.mark.parametrize(("fitting", "unfitting"), [(3, 0), (0, 10), (2, 2), (300, 300)])
def test_marks_of_either_kind_put_the_wanted_sentence_first(fitting, unfitting):
    refined = refine(QUERY, rows(GOOD, fitting), rows(BAD, unfitting))
    assert QUERY @ GOOD < QUERY @ BAD
    assert refined @ GOOD > refined @ BAD
    assert (refined.dtype, np.linalg.norm(refined)) == (np.float32, pytest.approx(1))


def test_no_number_of_rejections_turns_the_search_away_from_the_query():
    assert refine(QUERY, rows(GOOD, 0), rows(BAD, 300)) @ QUERY > 0.3


def test_marks_alone_steer_a_query_whose_words_the_method_does_not_know():
    assert refine(np.zeros(3, dtype=np.float32), rows(GOOD, 1), rows(BAD, 0)) == pytest.approx(GOOD)
