from argparse import ArgumentParser
from typing import Any

from corpus.files.cells import storable
from corpus.models import Review, Sentence
from corpus.songs import genre_named
from retrieval import exports, upkeep
from retrieval.models import Impression, Method
from retrieval.query import Query, TipStatus
from workspace.attempts import finish_here
from workspace.commands import WorkspaceCommand, one_line
from workspace.errors import Refusal

FILTERS = ("method", "title", "singer", "genre", "likes", "tip", "exclude_literal", "fold_near_copies")


class Command(WorkspaceCommand):
    help = "Find the sentences that give an impression, whether or not they say the word."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queries", nargs="+", metavar="QUERY", help="each is searched on its own")
        parser.add_argument("--top", type=int, default=20, help="results for each query (default: 20)")
        parser.add_argument("--exclude-literal", action="store_true", help="hide sentences that contain the query")
        parser.add_argument("--fold-near-copies", action="store_true", help="as the page does")
        parser.add_argument("--json", action="store_true", help="one JSON object a query")
        parser.add_argument("--method", choices=Method.values, default=Method.MEANING.value, help="default: meaning")
        parser.add_argument("--songs", action="store_true", help="rank songs instead of sentences")
        parser.add_argument("--saved", action="store_true", help="each QUERY is the name of a saved impression")
        parser.add_argument("--title", default="", help="only songs whose title holds this, or whose id it is")
        parser.add_argument("--singer", default="", help="only songs whose singer holds this")
        parser.add_argument("--genre", default="", help="only songs of this genre")
        parser.add_argument("--likes", type=int, default=0, help="only reviews with at least this many likes")
        parser.add_argument("--tip", choices=TipStatus.values, default="", help="only sentences with this tip status")

    def handle(self, *, queries: list[str], top: int, songs: bool, saved: bool, **options: Any) -> None:
        from retrieval.sentence_search import find_sentences
        from retrieval.song_search import rank_songs

        find: Any = rank_songs if songs else find_sentences
        to_row: Any = exports.song_row if songs else exports.sentence_row
        columns = exports.SONG_COLUMNS if songs else exports.SENTENCE_COLUMNS
        filters: dict[str, Any] = {name: options[name] for name in FILTERS} | {"genre": genre_named(options["genre"])}
        uncut = Review.objects.filter(is_cut=False)
        if uncut.exists() and not Sentence.objects.exists():
            self.make_searchable()
        if waiting := uncut.count():
            self.say(f"{waiting:,} reviews are not cut into sentences yet. `serve` or `reindex` will see to them.")
        for words in map(storable, queries):
            query = Query(impression=_saved(words), **filters) if saved else Query(words, **filters)
            try:
                found = find(query, top)
            except upkeep.NotReady:
                self.make_searchable()
                found = find(query, top)
            rows = [dict(zip(columns, to_row(result), strict=True)) for result in found.results]
            if found.unread:
                self.say(f"{found.unread:,} sentences are not indexed yet. `serve` or `reindex` will see to them.")
            if not found.close:
                self.say(f"Nothing is close to “{words}”." + " These are the nearest." * bool(rows))
            if options["json"]:
                self.write_json({"query": words, "results": rows, "close": found.close})
            else:
                self.write_table(words, rows)

    def make_searchable(self) -> None:
        self.say("Making the sentences searchable first.")
        upkeep.index_later()
        finish_here(upkeep.KEY)

    def write_table(self, words: str, rows: list[dict[str, Any]]) -> None:
        self.stdout.write(one_line(words))
        for place, row in enumerate(rows, 1):
            song = " · ".join(filter(None, [row["song"], row["singer"]]))
            line = f"{row['text']}  ({song})" if "text" in row else f"{song}: {' / '.join(row['evidence'])}"
            self.stdout.write(f"{place:4}  {row['score']:6g}  {one_line(line)}")


def _saved(name: str) -> Impression:
    if not (impression := Impression.objects.filter(name=name).first()):
        raise Refusal("No impression is saved as “%(name)s”.", name=name)
    return impression
