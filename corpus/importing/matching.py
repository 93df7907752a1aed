"""Which stored song a file means."""

from collections import defaultdict

from django.db.models import QuerySet

from corpus.models import Song, digest_of


def name_digest(title: str, singer: str) -> int:
    return digest_of(f"{title}\n{singer}")


class KnownSongs:
    """A song is known by its id. Without one it is known by title and singer, since two songs may share a title."""

    def __init__(self, songs: QuerySet[Song] | None = None) -> None:
        self._by_id: dict[str, int] = {}
        self._with_id: set[int] = set()
        self._by_name: dict[int, list[int]] = defaultdict(list)
        self._by_title: dict[str, list[int]] = defaultdict(list)
        self._imported_as: dict[int, int] = {}
        songs = (Song.objects.all() if songs is None else songs).filter(is_sample=False).order_by("pk")
        for pk, song_id, title, singer, imported_as in songs.values_list(
            "pk", "external_id", "title", "singer", "imported_as"
        ).iterator():
            if song_id:
                self._by_id[song_id] = pk
                self._with_id.add(pk)
            self._by_name[name_digest(title, singer)].append(pk)
            self._by_title[title].append(pk)
            if imported_as is not None:
                self._imported_as.setdefault(imported_as, pk)

    def find(self, song_id: str, title: str, singer: str) -> int | None:
        if song_id:
            return self._by_id.get(song_id)
        name = name_digest(title, singer)
        namesakes = self._by_name.get(name, [])
        return self._imported_as.get(name) or (namesakes[0] if len(namesakes) == 1 else None)

    def candidates(self, song_id: str, title: str, singer: str) -> list[int]:
        """The songs that a row of details or labels may mean. It may leave out the singer, or bring a first id."""
        if same := self.find(song_id, title, singer):
            return [same]
        namesakes = self._by_name.get(name_digest(title, singer), []) if singer else self._by_title.get(title, [])
        return [pk for pk in namesakes if not (song_id and pk in self._with_id)]
