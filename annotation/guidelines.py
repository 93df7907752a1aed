"""A campaign's guidelines: a text, and examples for each criterion. Every edition is kept, to be marked on kappa."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext_lazy as _

from annotation.campaigns import reload
from annotation.criteria import CRITERIA, Criterion
from annotation.models import Answer, Campaign, Guidelines
from workspace.audit import audit
from workspace.errors import Conflict, Refusal
from workspace.models import Person

NOT_A_TIP = "0"
LONGEST_GUIDELINES = 20_000

STANDARD_TEXT = _(
    "A tip is a short, concise, self-contained sentence that strikes a chord: would it make a stranger want to play "
    "this song? Judge the sentence as it would stand alone under the song's title. Say no to bare praise, check-ins, "
    "begging for likes, quarrels, and anything that needs the rest of its review to make sense."
)
STANDARD_EXAMPLES = {
    "1": ["她一开口，整条街都安静下来了"],
    "2": ["歌名叫纸船，装的却是整片海"],
    "3": ["副歌前那半拍停顿，是全曲的心跳"],
    "4": ["片尾曲一响，影院里没有一个人起身"],
    "5": ["像冬天里刚晒过的被子"],
    "6": ["末班车靠窗的位置，循环到了终点站"],
    "7": ["听完这首，我家金鱼都学会了转音"],
    "8": ["走得慢也没关系，路会等你"],
    NOT_A_TIP: ["好听好听，今天也来打卡", "所以他后来才那样说"],
}


class FormRow(NamedTuple):
    """A criterion as the form shows it. `votes` counts the answers that ticked it."""

    criterion: Criterion
    examples: list[str]
    ticked: bool
    votes: int


def form_rows(guidelines: Guidelines, ticked: int, masks: Sequence[int] = ()) -> list[FormRow]:
    return [
        FormRow(c, guidelines.examples[str(c.number)], bool(ticked & c.bit), sum(1 for mask in masks if mask & c.bit))
        for c in CRITERIA
    ]


def guidelines_of(campaign: Campaign) -> Guidelines:
    """The edition in force. Until the first edit it is the standard one, which has no id."""
    return campaign.editions.order_by("pk").last() or Guidelines(campaign=campaign, examples=STANDARD_EXAMPLES)


def text_of(guidelines: Guidelines) -> str:
    return guidelines.text or str(STANDARD_TEXT)


@transaction.atomic
def edit_guidelines(
    campaign: Campaign,
    by: Person | None,
    *,
    text: str,
    examples: Mapping[str, Sequence[str]],
    change: str = "",
    edition: int | None = None,
) -> Guidelines:
    """Publish a new edition. `edition` is the id of the one that the editor started from, or 0 for the standard one."""
    reload(campaign)
    current = guidelines_of(campaign)
    if edition is not None and edition != (current.pk or 0):
        raise Conflict("Someone else changed the guidelines meanwhile. Save again to replace their version.")
    if unknown := examples.keys() - STANDARD_EXAMPLES.keys():
        raise Refusal("“%(name)s” is not a criterion. Use the numbers 1 to 8 or their names.", name=min(unknown))
    text = "" if text.strip() == STANDARD_TEXT else text.strip()
    kept = {key: [line.strip() for line in examples.get(key, ()) if line.strip()] for key in STANDARD_EXAMPLES}
    if len(text) + sum(len(line) for lines in kept.values() for line in lines) > LONGEST_GUIDELINES:
        raise Refusal("Keep it under %(count)s characters.", count=LONGEST_GUIDELINES)
    if (text, kept) == (current.text, current.examples):
        return current
    audit(by, "Changed the guidelines of the campaign “%(name)s”.", name=campaign)
    last_answer_id = Answer.objects.aggregate(last=Max("pk"))["last"] or 0
    return campaign.editions.create(
        text=text, examples=kept, change=change[:200], last_answer_id=last_answer_id, created_by=by
    )
