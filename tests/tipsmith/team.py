"""A workspace with a row of every kind that people make, and every page that can show them."""

from urllib.parse import urlencode

from django.urls import get_resolver, reverse

from annotation import answering, queue
from annotation.campaigns import create_campaign
from annotation.exchange.importing import submit_labels
from annotation.exchange.label_files import read_labels
from annotation.guidelines import edit_guidelines, guidelines_of
from annotation.inspection import comment, give_verdict
from corpus.files.reviews import read_reviews
from corpus.importing.submitting import submit_reviews
from ranking import desk
from retrieval.impressions import mark, save_impression
from retrieval.query import Query
from tests.factories import make_person, make_sentence, make_song
from workspace import people, versions
from workspace.attempts import run_here
from workspace.models import Invitation, Job, Role, Token

ANYONE, SIGNED_IN = "anyone", "signed in"
ANNOTATOR, INSPECTOR, CURATOR, ADMIN = ({role} for role in Role.values)

# Who may use each address, and which of the team's rows fill its arguments. The API has a walk of its own.
ADDRESSES = {
    "home": (SIGNED_IN,),
    "set_language": (ANYONE,),
    "load_sample": (CURATOR | ADMIN,),
    "remove_sample": (CURATOR | ADMIN,),
    "workspace:alive": (ANYONE,),
    "workspace:ready": (ANYONE,),
    "workspace:sign_in": (ANYONE,),
    "workspace:sign_out": (ANYONE,),
    "workspace:join": (ANYONE, "secret"),
    "workspace:password": (SIGNED_IN,),
    "workspace:people": (ADMIN,),
    "workspace:change_person": (ADMIN, "colleague"),
    "workspace:withdraw_invitation": (ADMIN, "invitation"),
    "workspace:tokens": (ADMIN,),
    "workspace:revoke_token": (ADMIN, "token"),
    "workspace:audit": (ADMIN,),
    "workspace:backups": (ADMIN,),
    "workspace:jobs": (INSPECTOR | CURATOR | ADMIN,),
    "workspace:job": (CURATOR | ADMIN, "job"),
    "workspace:cancel_job": (CURATOR | ADMIN, "job"),
    "workspace:retry_job": (CURATOR | ADMIN, "job"),
    "corpus:songs": (CURATOR,),
    "corpus:song": (CURATOR, "song"),
    "corpus:edit_song": (CURATOR, "song"),
    "corpus:submit": (CURATOR,),
    "corpus:preview": (CURATOR,),
    "corpus:import_details": (CURATOR,),
    "corpus:imports": (CURATOR,),
    "corpus:import": (CURATOR, "import"),
    "corpus:undo_import": (CURATOR, "import"),
    "annotation:work": (ANNOTATOR,),
    "annotation:label": (ANNOTATOR, "campaign"),
    "annotation:send": (ANNOTATOR, "campaign"),
    "annotation:progress": (ANNOTATOR, "campaign"),
    "annotation:my_answers": (ANNOTATOR, "campaign"),
    "annotation:relabel": (ANNOTATOR, "campaign", "item"),
    "annotation:discussion": (ANNOTATOR, "item"),
    "annotation:inspection": (INSPECTOR,),
    "annotation:item": (INSPECTOR, "item"),
    "annotation:campaigns": (INSPECTOR,),
    "annotation:new_campaign": (INSPECTOR,),
    "annotation:song_choices": (INSPECTOR,),
    "annotation:campaign": (INSPECTOR, "campaign"),
    "annotation:agreement": (INSPECTOR, "campaign"),
    "annotation:guidelines": (INSPECTOR, "campaign"),
    "annotation:add_sentences": (INSPECTOR, "campaign"),
    "annotation:mix_in_gold": (INSPECTOR, "campaign"),
    "annotation:settings": (INSPECTOR, "campaign"),
    "annotation:change_state": (INSPECTOR, "campaign"),
    "annotation:delete_campaign": (INSPECTOR, "campaign"),
    "annotation:dataset": (INSPECTOR,),
    "annotation:import_labels": (INSPECTOR,),
    "annotation:imported_labels": (INSPECTOR, "label_job"),
    "annotation:export": (INSPECTOR,),
    "ranking:queue": (CURATOR,),
    "ranking:export": (CURATOR, "format"),
    "ranking:desk": (CURATOR, "song"),
    "ranking:act": (CURATOR, "song"),
    "ranking:export_song": (CURATOR, "song", "format"),
    "ranking:models": (CURATOR,),
    "ranking:retrain": (CURATOR,),
    "ranking:roll_back": (CURATOR, "starter"),
    "ranking:promote": (CURATOR, "starter"),
    "ranking:audits": (CURATOR | INSPECTOR,),
    "ranking:settings": (CURATOR,),
    "retrieval:search": (CURATOR,),
    "retrieval:results": (CURATOR,),
    "retrieval:export": (CURATOR, "format"),
    "retrieval:propose": (CURATOR, "sentence"),
    "retrieval:send": (CURATOR, "sentence"),
    "retrieval:save": (CURATOR,),
    "retrieval:mark": (CURATOR, "impression", "sentence"),
    "retrieval:rename": (CURATOR, "impression"),
    "retrieval:delete": (CURATOR, "impression"),
    "retrieval:methods": (CURATOR,),
    "retrieval:train": (CURATOR,),
    "retrieval:rebuild": (CURATOR,),
}
QUERIES = {
    "annotation:export": {"what": "answers", "format": "csv"},
    **{f"retrieval:{name}": {"q": "晚风"} for name in ("search", "results", "export")},
}


def all_addresses(patterns=None, namespace=""):
    for pattern in patterns or get_resolver().url_patterns:
        if not hasattr(pattern, "url_patterns"):
            yield f"{namespace}{pattern.name}"
        elif str(pattern.pattern) != "api/":
            yield from all_addresses(pattern.url_patterns, f"{pattern.namespace}:")


class Team:
    """`typed` is put into everything that people can type. `people` has one person for each role."""

    def __init__(self, typed=""):
        self.people = {role: make_person(role, name=f"{role}{typed}") for role in Role.values}
        annotator, inspector, curator, admin = self.people.values()
        colleague = make_person("annotator", name=f"colleague{typed}")
        details = dict.fromkeys(["genre", "external_id", "lyrics", "description", "film_description"], f"虚构{typed}")
        song = make_song(f"纸船{typed}", f"示例歌手{typed}", **details)
        lines = ["晚风把夏天吹成了一封长信", "鼓点像雨落在铁皮屋顶", "月亮陪着海浪慢慢睡去", "猫趴在窗台上替我想念"]
        sentences = [make_sentence(song, f"{line}{typed}", 12, after=f"。真好{typed}") for line in lines]

        campaign = create_campaign(f"第一轮{typed}", [annotator, colleague], inspector, sentences=sentences)
        edition = guidelines_of(campaign)
        examples = {key: [f"例句{typed}", "又一句"] for key in edition.examples}
        edit_guidelines(campaign, inspector, text=f"准则{typed}", examples=examples, change=f"改动{typed}")
        items = list(campaign.items.order_by("position"))
        for person, votes in [(annotator, [True, True, False]), (colleague, [False, False, False])]:
            with queue.seated(campaign.pk, person) as seat:
                for item, vote in zip(items, votes, strict=False):
                    answering.answer(seat, item.pk, answering.Reply(vote, int(vote), f"理由{typed}", seconds=3))
        decided = campaign.items.get(pk=items[0].pk)
        give_verdict(decided, decided.version, inspector, is_tip=True, criteria=1, note=f"说明{typed}")
        comment(decided, inspector, f"讨论{typed}")

        desk.decide(desk.propose(sentences[0], curator), "approved", curator)
        desk.propose(sentences[1], curator)
        reviews = read_reviews("评论内容\n旧车票还记得回家的方向".encode(), "reviews.csv")
        imported = submit_reviews(reviews, f"评论{typed}.csv", curator, song)
        answers = "song,sentence,annotator,tip,criteria\n别处,雪落下来世界就安静了,甲,yes,5"
        label_job = submit_labels(
            [read_labels(answers.encode(), "answers.csv")], inspector, {}, campaign=f"别处{typed}"
        )
        run_here(Job.objects.all())
        impression = save_impression(f"夏夜{typed}", Query(f"夏天的夜晚{typed}"), curator)
        mark(impression, sentences[0], True, curator)
        people.issue_token(curator, f"播放器{typed}", True, admin)
        self.rows = {
            "secret": people.invite(["annotator"], admin),
            "invitation": Invitation.objects.get().pk,
            "token": Token.objects.get().pk,
            "colleague": colleague.pk,
            "job": imported.job.pk,
            "label_job": label_job.pk,
            "import": imported.pk,
            "song": song.pk,
            "sentence": sentences[3].pk,
            "campaign": campaign.pk,
            "item": decided.pk,
            "impression": impression.pk,
            "starter": versions.current("style").number,
            "format": "csv",
        }

    def url(self, name):
        path = reverse(name, args=[self.rows[row] for row in ADDRESSES[name][1:]])
        return f"{path}?{urlencode(QUERIES[name])}" if name in QUERIES else path

    def someone_for(self, name):
        allowed = ADDRESSES[name][0]
        return self.people[min(allowed) if isinstance(allowed, set) else "admin"]
