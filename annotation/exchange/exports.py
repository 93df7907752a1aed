"""Verdicts and raw answers as tables. Nothing is exported about a sentence that the viewer may still answer."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotation.blindness import answers_for, visible
from annotation.criteria import CRITERIA, from_mask, numbers_in
from annotation.dataset import dataset_verdicts
from annotation.models import Answer, Campaign, Verdict
from annotation.stats.ratings import YES
from corpus.files.writers import Rows, write_jsonl, write_zip
from corpus.models import digest_of
from corpus.text.cleaning import fingerprint
from workspace.errors import Refusal
from workspace.models import Person

Export = tuple[Sequence[str], Rows]

_TIP = {True: "yes", False: "no", None: "undecided"}
_SPLIT_SHARES = ["train"] * 8 + ["validation", "test"]
_SPLIT_TYPES = {
    **dict.fromkeys(["song_id", "song", "singer", "text"], "string"),
    **dict.fromkeys(["likes", "label"], "int64"),
}
_numbers = cache(numbers_in)


class _Song(NamedTuple):
    pk: int
    external_id: str
    title: str
    singer: str


_SONG_COLUMNS = [f"sentence__song__{name}" for name in _Song._fields]


def verdict_table(viewer: Person, campaign: Campaign | None = None) -> Export:
    header = ["song_id", "song", "singer", "sentence", "likes", "tip", "criteria", "source", "note"]
    sources = {source.value: source.name.lower() for source in Verdict.Source}
    rows = (
        (song.external_id, song.title, song.singer, text, likes, _TIP[tip], _numbers(mask), sources[source], note)
        for song, text, likes, tip, mask, source, note in _verdict_rows(_verdicts(viewer, campaign))
    )
    return header, rows


def mtips_table(viewer: Person, campaign: Campaign | None = None) -> Export:
    """The published layout, except that a tip with several criteria lists them all, parted by semicolons."""
    header = ["song_id", "song_name", "singer_name", "candidate tip", "upvote", "label", "category"]
    categories = cache(lambda mask: ";".join(criterion.mtips_category for criterion in from_mask(mask)))
    rows = (
        (_song_id(song), song.title, song.singer, text, likes, 0.5 if tip is None else int(tip), categories(mask))
        for song, text, likes, tip, mask, _, _ in _verdict_rows(_verdicts(viewer, campaign))
    )
    return header, rows


def answer_table(viewer: Person, campaign: Campaign | None = None) -> Export:
    """Every answer as it stands. The blind columns hold what agreement counts, and are empty if it counts nothing."""
    answers = answers_for(viewer, campaign)
    if not campaign and (real := answers.filter(campaign__is_sample=False)).exists():
        answers = real
    header = ["campaign", "item_id", "drawn", "song_id", "song", "singer", "sentence", "annotator", "tip", "criteria"]
    header += ["reason", "answered_at", "standing", "blind_tip", "blind_criteria"]
    song = [f"item__song__{name}" for name in ["external_id", "title", "singer"]]
    found = answers.order_by("item", "person").values_list(
        *["campaign__name", "item", "item__drawn", *song, "item__sentence__text", "person__username"],
        *["is_tip", "criteria", "reason", "created_at", "standing", "blind_code"],
    )

    def rows() -> Iterator[Sequence[object]]:
        for *about, tip, mask, reason, at, standing, code in found.iterator():
            counts = code is not None and standing == Answer.Standing.COUNTED
            blind = (_TIP[bool(code)], _numbers(code & ~YES)) if counts else ("", [])
            yield *about, _TIP[tip], _numbers(mask), reason, at.isoformat(timespec="seconds"), standing, *blind

    return header, rows()


TABLES: dict[str, Callable[[Person, Campaign | None], Export]] = {
    "verdicts": verdict_table,
    "answers": answer_table,
    "mtips": mtips_table,
}


def splits_archive(viewer: Person, campaign: Campaign | None = None) -> Iterator[bytes]:
    """A zip of the decided verdicts in splits that share no song. Unpacked, `datasets.load_dataset` reads it."""
    verdicts = _verdicts(viewer, campaign).filter(is_tip__isnull=False)
    split_of = _assign_splits([_Song(*row) for row in verdicts.values_list(*_SONG_COLUMNS).distinct()])
    if not split_of:
        raise Refusal("There are no decided verdicts to export yet.")
    splits = [split for split in dict.fromkeys(_SPLIT_SHARES) if split in split_of.values()]

    def lines(split: str) -> Iterator[bytes]:
        rows = (
            # No nulls: a column that is null throughout one split would give the splits different types.
            (_song_id(song), song.title, song.singer, text, likes or 0, int(tip), _numbers(mask))
            for song, text, likes, tip, mask, _, _ in _verdict_rows(verdicts)
            if split_of.get(song.pk) == split
        )
        yield from write_jsonl([*_SPLIT_TYPES, "criteria"], rows)

    return write_zip({"README.md": [_card(splits).encode()]} | {f"{split}.jsonl": lines(split) for split in splits})


def _verdicts(viewer: Person, campaign: Campaign | None) -> QuerySet[Verdict]:
    if campaign:
        standing = Verdict.objects.filter(item__campaign=campaign, withdrawn_at=None, sentence__is_retired=False)
        return visible(standing, viewer)
    return dataset_verdicts(viewer)


def _verdict_rows(verdicts: QuerySet[Verdict]) -> Iterator[tuple[Any, ...]]:
    rest = ["sentence__text", "sentence__review__likes", "is_tip", "criteria", "source", "note"]
    for row in verdicts.order_by("sentence__song", "sentence").values_list(*_SONG_COLUMNS, *rest).iterator():
        yield _Song(*row[:4]), *row[4:]


def _song_id(song: _Song) -> str:
    return song.external_id or f"tipsmith_{song.pk}"


def _assign_splits(songs: Sequence[_Song]) -> dict[int, str]:
    """By a digest of title and singer, so a song keeps its split as the data grows, and so does a second copy of it.

    With few songs, one is moved to each split that would be empty.
    """
    digests = {song.pk: digest_of(fingerprint(song.title + song.singer)) for song in songs}
    splits: dict[str, list[int]] = {split: [] for split in _SPLIT_SHARES}
    for digest in sorted(set(digests.values())):
        splits[_SPLIT_SHARES[digest % len(_SPLIT_SHARES)]].append(digest)
    for split, members in splits.items():
        largest = max(splits.values(), key=len)
        if not members and len(largest) > (split != "train"):
            members.append(largest.pop())
    split_of = {digest: split for split, members in splits.items() for digest in members}
    return {pk: split_of[digest] for pk, digest in digests.items()}


def _card(splits: Sequence[str]) -> str:
    """A data set card. Its YAML header is written as JSON, which is YAML too."""
    configs = [{"config_name": "default", "data_files": [{"split": name, "path": f"{name}.jsonl"} for name in splits]}]
    features = [{"name": name, "dtype": dtype} for name, dtype in _SPLIT_TYPES.items()]
    info = {"features": [*features, {"name": "criteria", "sequence": "int64"}]}
    return (
        f"---\nconfigs: {json.dumps(configs)}\ndataset_info: {json.dumps(info)}\n---\n\n"
        "# Song tips\n\nSentences from song reviews. `label` is 1 for a tip. No song is in two splits.\n\n"
        "`criteria` lists why a sentence is a tip:\n\n" + "".join(f"{c.number}. {c.name}\n" for c in CRITERIA)
    )
