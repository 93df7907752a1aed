"""Import verdicts and answers made elsewhere.

Every row is checked before the job starts. The job stores whole sentences' labels a batch at a time, and storing
a label twice changes nothing, so an attempt that is killed is simply run again.
"""

import gzip
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotation.campaigns import create_campaign
from annotation.exchange.label_files import LabelFile
from annotation.exchange.meanings import MEANINGS, judgement, unknown_names
from annotation.models import LONGEST_NOTE, Campaign
from annotation.recording import Record, record_answers
from annotation.verdicts import Label, import_verdicts
from corpus.files.remarks import Remark, Skipped
from corpus.importing.ready_sentences import ReadySentences
from corpus.importing.turns import one_batch, take_turn
from corpus.importing.undoing import remove_strays
from workspace import messages, stored
from workspace.attempts import Attempt
from workspace.audit import audit
from workspace.errors import Refusal
from workspace.jobs import enqueue
from workspace.models import Job, Person

DEFAULT_CAMPAIGN = gettext_noop("Imported answers")
SENTENCES_A_TRANSACTION = 60
LISTED_SKIPS = 500


def submit_labels(
    files: Sequence[LabelFile], by: Person | None, mapping: Mapping[str, str], campaign: str = DEFAULT_CAMPAIGN
) -> Job:
    """Start the import. `mapping` gives one of `MEANINGS` for each name that is not ours.

    Answers join the imported campaign called `campaign`, which also names the song of rows that have none.
    """
    if unmapped := [name for name in unknown_names(files) if mapping.get(name) not in MEANINGS]:
        raise Refusal("Say what these labels mean: %(names)s.", names=", ".join(unmapped))
    if not 0 < len(campaign := campaign.strip()) <= 200:
        raise Refusal("A campaign needs a name of up to 200 characters.")
    sentences: dict[tuple[tuple[str, str, str], str], dict[str, Any]] = {}
    skips = []
    for file in files:
        skipped = list(file.skipped)
        for row in file.rows:
            said = judgement(row.names, mapping, is_verdict=row.annotator is None)
            if isinstance(said, Remark):
                skipped.append(Skipped(row.row, said))
                continue
            song_id, title, singer = row.song
            song = (song_id, title or song_id or campaign, singer)
            entry = sentences.setdefault(
                ((song_id, "", "") if song_id else song, row.sentence),
                {"song": song, "text": row.sentence, "likes": row.likes, "labels": []},
            )
            entry["labels"].append([row.annotator, *said, row.reason[:LONGEST_NOTE], row.at])
        skips += [(file.name, row, reason) for row, reason in sorted(skipped, key=lambda skip: skip.row)]
    if not sentences and skips:
        raise Refusal("No row can be read. Row %(row)s: %(reason)s", row=skips[0][1], reason=skips[0][2])
    if not sentences:
        raise Refusal("The file has no rows.")
    listed = [{"file": name, "row": row} | messages.storable(reason) for name, row, reason in skips[:LISTED_SKIPS]]
    waiting = {"sentences": list(sentences.values()), "skipped": len(skips), "skipped_rows": listed}
    packed = gzip.compress(json.dumps(waiting, ensure_ascii=False).encode(), compresslevel=1)
    name, subject = f"labels/{uuid4().hex}", ", ".join(file.name for file in files)[:300]
    with transaction.atomic():
        stored.save(name, packed)
        audit(by, "Submitted the labels in “%(name)s”.", name=subject)
        return enqueue("annotation.import", key=f"import:{name}", subject=subject, by=by, file=name, campaign=campaign)


def store_labels(attempt: Attempt, file: str, campaign_name: str) -> None:
    take_turn(attempt)
    remove_strays(attempt)
    waiting, by = json.loads(gzip.decompress(stored.read(file))), attempt.job.created_by
    entries = waiting.pop("sentences")
    annotators = {label[0] for entry in entries for label in entry["labels"]} - {None}
    with attempt.writing():
        authors = {name: _author(name) for name in sorted(annotators)}
        campaign = _campaign(campaign_name, by) if authors else None
    ready = ReadySentences()
    counts: Counter[str] = Counter(verdicts=0, answers=0, changed=0)
    for first in range(0, len(entries), SENTENCES_A_TRANSACTION):
        attempt.progress(first / len(entries), gettext_noop("Storing labels"))
        batch = entries[first : first + SENTENCES_A_TRANSACTION]
        with one_batch(attempt):
            sentences = ready.find_or_add(
                [(ready.song(*entry["song"]), entry["text"], entry["likes"]) for entry in batch]
            )
            verdicts, answers = [], []
            for sentence, entry in zip(sentences, batch, strict=True):
                for name, is_tip, criteria, reason, at in entry["labels"]:
                    if name is None:
                        verdicts.append(Label(sentence, is_tip, criteria, reason))
                    else:
                        answers.append(Record(sentence, authors[name], is_tip, criteria, reason, _time(at)))
            counts["changed"] += import_verdicts(verdicts, by) if verdicts else 0
            counts["changed"] += record_answers(campaign, answers) if campaign and answers else 0
        counts["verdicts"] += len({verdict.sentence for verdict in verdicts})
        counts["answers"] += len({(answer.sentence, answer.person) for answer in answers})
    with attempt.writing():
        stored.delete(file)
        ready.announce(by)
        attempt.finish({**counts, **waiting, "sentences": len(entries), "campaign": campaign and campaign.pk})


def _author(name: str) -> Person:
    """An inactive person without a password. A file cannot put answers in the mouth of someone with an account."""
    name = name[:100]
    while True:
        person, is_new = Person.objects.get_or_create(username=name, defaults={"is_active": False})
        if is_new:
            person.set_unusable_password()
            person.save(update_fields=["password"])
        if not (person.is_active or person.is_sample or person.has_usable_password()):
            return person
        name += " (imported)"


def _campaign(name: str, by: Person | None) -> Campaign:
    existing = Campaign.objects.filter(name=name, kind=Campaign.Kind.IMPORTED, is_sample=False).first()
    if existing:
        return existing
    campaign = create_campaign(name, [], by, kind=Campaign.Kind.IMPORTED)
    campaign.state = Campaign.State.CLOSED
    campaign.save(update_fields=["state"])
    return campaign


def _time(text: str) -> datetime | None:
    """When the answer was given, if the file says so believably."""
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        if moment.year >= 2000 and moment <= timezone.now():
            return moment
    return None
