"""Find the sentences that give an impression."""

from retrieval.matching import matches_for
from retrieval.query import Query
from retrieval.results import Found, Result, fold, results_of

FEWEST_CANDIDATES = 200
MOST_CANDIDATES = 100_000


def find_sentences(query: Query, top: int = 20) -> Found[Result]:
    if not (matches := matches_for(query, top)):
        return Found()
    count = max(FEWEST_CANDIDATES, 2 * top)
    while True:
        ids, scores = matches.best(count)
        shown = matches.shown(ids)
        groups = fold(matches, ids[shown], scores[shown], top + 1)
        # Thousands of people write the same few words, and those may fill the list.
        if len(groups) > top or len(ids) < count or count >= MOST_CANDIDATES:
            break
        count *= 8
    results = results_of(groups[:top])
    close = bool(results) and (results[0].score >= matches.floor or any(query.all_marks.values()))
    return Found(results, close, more=len(groups) > top, unread=matches.unread)
