"""Which sentences stand on a song's desk: the model's picks from its latest run, around what people have said."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from itertools import count
from typing import Any

from django.db.models import Max, QuerySet

from corpus.models import Sentence
from corpus.text.likeness import alike
from ranking.engine.candidates import Candidate
from ranking.engine.selection import Pick, Selection
from ranking.engine.settings import Settings
from ranking.judgements import judgements_of, retired_wordings
from ranking.models import Run, Step, Tip
from workspace.locks import serialise

MOST_JUDGED = 100  # of the team's tips wait on one desk at a time; the next ranking brings more
EXPLANATION = ["version", "score", "style", "content", "novelty", "criterion"]


def hold(song_id: int) -> None:
    """Make everyone else who would change this song's tips wait for the present transaction."""
    serialise(f"tips:{song_id}")


def standing_tips(song_id: int) -> QuerySet[Tip]:
    """Approved and proposed tips, in the desk's order."""
    return Tip.objects.filter(song_id=song_id).exclude(state=Tip.State.REJECTED).order_by("position", "pk")


def untouched(tips: QuerySet[Tip]) -> QuerySet[Tip]:
    """Proposals that no curator has worked on, which may therefore give way to better ones."""
    return tips.filter(state=Tip.State.PROPOSED, steps=None)


def pool_entry(sentence_id: int, fingerprint: int, candidate: Candidate) -> dict[str, Any]:
    return {"sentence": sentence_id, "fingerprint": fingerprint, "candidate": asdict(candidate)}


def selection_from(run: Run) -> Selection:
    """The run's pool, ready to pick from, without the sentences that have since been retired or deleted."""
    selection = Selection([Candidate(**entry["candidate"]) for entry in run.pool], Settings(**run.settings))
    retired = retired_wordings(run.song_id, [entry["fingerprint"] for entry in run.pool])
    stored = Sentence.objects.filter(pk__in=[entry["sentence"] for entry in run.pool], is_retired=False)
    present = set(stored.values_list("pk", flat=True))
    for index, entry in enumerate(run.pool):
        if entry["fingerprint"] in retired or entry["sentence"] not in present:
            selection.drop(index)
    return selection


class Proposer:
    """Picks tips from a run's pool that are diverse from `tips` and that nobody has turned down."""

    def __init__(self, run: Run, tips: Iterable[Tip]) -> None:
        self.run = run
        self.selection = selection_from(run)
        self.pool = self.selection.pool
        places = {entry["fingerprint"]: index for index, entry in enumerate(run.pool)}
        self.kept: list[tuple[Tip, Pick]] = []
        for tip in sorted(tips, key=lambda tip: (tip.state != Tip.State.APPROVED, tip.position)):
            index = places.pop(tip.fingerprint, None)
            if index is not None and tip.state != Tip.State.REJECTED:
                self.kept.append((tip, self.selection.keep(index)))
            else:
                self.selection.bar(tip.text if index is None else self.pool[index].text)
        for wording in judgements_of(run.song_id, places):
            self.selection.drop(places[wording])

    def pick(self, positions: list[int]) -> list[Tip]:
        """Unsaved tips for as many of `positions` as the pool can fill."""
        tips = []
        for position, pick in zip(positions, self.selection.pick(len(positions)), strict=False):
            entry = self.run.pool[pick.index]
            tip = Tip(song_id=self.run.song_id, origin=Tip.Origin.MODEL, position=position)
            tip.sentence_id, tip.fingerprint = entry["sentence"], entry["fingerprint"]
            tip.text = self.pool[pick.index].text
            tips.append(self.explained(tip, pick))
        return tips

    def explained(self, tip: Tip, pick: Pick) -> Tip:
        candidate = self.pool[pick.index]
        tip.version_id, tip.score, tip.novelty = self.run.version_id, pick.score, pick.novelty
        tip.style, tip.criterion = candidate.style, candidate.criterion
        tip.content = sum(other.content < candidate.content for other in self.pool) / max(len(self.pool) - 1, 1)
        return tip


def propose_at(song_id: int, positions: list[int]) -> list[Tip]:
    """Add the next best tips at these places of the desk. Needs no model, so the web process does it."""
    if not positions or not (run := Run.objects.filter(song_id=song_id).first()):
        return []
    return Tip.objects.bulk_create(Proposer(run, Tip.objects.filter(song_id=song_id)).pick(positions))


def renew(run: Run) -> None:
    """Pick the model's proposals afresh. Whatever a person chose, changed or decided stays as it is."""
    hold(run.song_id)
    tips = Tip.objects.filter(song_id=run.song_id)
    former = {tip.fingerprint: tip for tip in untouched(tips).filter(origin=Tip.Origin.MODEL)}
    staying = [tip for tip in tips if tip.fingerprint not in former]
    proposer = Proposer(run, staying)
    # A decided tip keeps the figures, and the model version, that it was decided on.
    explained = [
        proposer.explained(tip, pick)
        for tip, pick in proposer.kept
        if tip.state == Tip.State.PROPOSED or tip.version_id is None
    ]
    Tip.objects.bulk_update(explained, EXPLANATION)
    taken = [tip.position for tip in staying if tip.state != Tip.State.REJECTED]
    free = (position for position in count(1) if position not in taken)
    picked = proposer.pick([next(free) for _ in range(run.settings["top"] - len(taken))])
    # A tip that is picked again keeps its id, so a curator who is looking at it can still act on it.
    again = [tip for tip in picked if tip.fingerprint in former]
    for tip in again:
        tip.pk = former.pop(tip.fingerprint).pk
    tips.filter(pk__in=[tip.pk for tip in former.values()]).delete()
    Tip.objects.bulk_update(again, [*EXPLANATION, "position", "sentence", "text"])
    Tip.objects.bulk_create(tip for tip in picked if tip.pk is None)


def follow_judgements(song_id: int, wordings: Collection[int]) -> list[int]:
    """For these fingerprints, propose what the team judged a tip, and remove proposals that it turned down or retired.

    Returns the places left empty. An annotator waits for this, so the usual case, a plain no, costs two queries.
    """
    hold(song_id)
    judged = judgements_of(song_id, wordings)
    tips = list(Tip.objects.filter(song_id=song_id, fingerprint__in=wordings).select_related("sentence"))
    at_stake = [*(tip.fingerprint for tip in tips), *(wording for wording, one in judged.items() if one.is_tip)]
    retired = retired_wordings(song_id, at_stake) if at_stake else set()
    leaving = []
    for tip in tips:
        judgement = judged.pop(tip.fingerprint, None)
        if tip.state != Tip.State.PROPOSED:
            continue
        if tip.sentence.is_retired or tip.fingerprint in retired or (judgement and not judgement.is_tip):
            leaving.append(tip)
        elif judgement and tip.origin == Tip.Origin.MODEL:
            Tip.objects.filter(pk=tip.pk).update(origin=Tip.Origin.VERDICT)
        elif not judgement and tip.origin == Tip.Origin.VERDICT and not tip.steps.exists():
            leaving.append(tip)
    if chosen := [one.sentence_id for wording, one in judged.items() if one.is_tip and wording not in retired]:
        leaving += _propose_judged(song_id, chosen)
    if leaving:
        Step.objects.filter(tip__in=leaving).delete()
        Tip.objects.filter(pk__in=[tip.pk for tip in leaving]).delete()
    return sorted({tip.position for tip in leaving})


def _propose_judged(song_id: int, sentence_ids: list[int]) -> list[Tip]:
    """Returns the model's proposals that nearly copy the new tips, and so have to give way."""
    tips = Tip.objects.filter(song_id=song_id)
    loose = list(untouched(tips).only("text", "origin", "position"))
    room = MOST_JUDGED - sum(tip.origin == Tip.Origin.VERDICT for tip in loose)
    if room <= 0:
        return []
    sentences = Sentence.objects.filter(pk__in=sentence_ids[:room]).order_by("pk")
    new = Tip.objects.bulk_create(
        tip_from(sentence, Tip.Origin.VERDICT, position)
        for position, sentence in enumerate(sentences, after_last(song_id))
    )
    return [tip for tip in loose if tip.origin == Tip.Origin.MODEL and any(alike(tip.text, one.text) for one in new)]


def after_last(song_id: int) -> int:
    return (Tip.objects.filter(song_id=song_id).aggregate(last=Max("position"))["last"] or 0) + 1


def tip_from(sentence: Sentence, origin: Tip.Origin, position: int) -> Tip:
    return Tip(
        song_id=sentence.song_id,
        sentence=sentence,
        fingerprint=sentence.fingerprint,
        text=sentence.text,
        origin=origin,
        position=position,
    )
