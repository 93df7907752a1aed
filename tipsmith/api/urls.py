"""Every address of the API."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.urls import include, is_valid_path, path, re_path, register_converter
from django.urls.converters import IntConverter, StringConverter
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView

from corpus.files.writers import FORMATS
from tipsmith.api import reference
from tipsmith.api.endpoints import route
from tipsmith.api.resources import (
    agreement,
    campaigns,
    feed,
    imports,
    impressions,
    inspection,
    jobs,
    label_files,
    labelling,
    labels,
    models,
    people,
    search,
    songs,
    tips,
)


class IdConverter(IntConverter):
    regex = "[0-9]{1,18}"  # no longer than a database can hold


class TableConverter(StringConverter):
    regex = "|".join(FORMATS)


register_converter(IdConverter, "id")
register_converter(TableConverter, "table")


@csrf_exempt
def add_slash(request: HttpRequest) -> HttpResponse:
    """Django's own redirect would make a client turn its POST into a GET, and take that for success."""
    if not is_valid_path(f"{request.path_info}/"):
        raise Http404
    return HttpResponsePermanentRedirect(request.get_full_path(force_append_slash=True), preserve_request=True)


ROUTES = [
    route("feed/", get=feed.read_feed),
    route("approved-tips/", get=feed.list_approved_tips),
    # Songs and reviews
    route("imports/", post=imports.submit_song, get=imports.list_imports),
    route("imports/file/", post=imports.submit_file),
    route("imports/preview/", post=imports.preview_file),
    route("imports/<id:id>/", get=imports.get_import),
    route("imports/<id:id>/undo/", post=imports.take_back_import),
    route("songs/", get=songs.list_songs, post=songs.add_song),
    route("songs/details/", post=songs.import_song_details),
    route("songs/<id:song>/", get=songs.get_song, patch=songs.change_song),
    route("songs/<id:song>/reviews/", get=songs.list_reviews, post=imports.add_reviews),
    # The desk
    route("tips/", get=tips.list_tips, post=tips.propose_tip),
    route("tips/<id:tip>/", get=tips.get_tip),
    route("tips/<id:tip>/decision/", post=tips.decide_tip),
    route("tips/<id:tip>/edit/", post=tips.edit_tip),
    route("tips/<id:tip>/move/", post=tips.move_tip),
    route("songs/<id:song>/tips/more/", post=tips.propose_next_tip),
    route("songs/<id:song>/tips/undo/", post=tips.undo_tip_change),
    route("songs/<id:song>/rank/", post=tips.rank_song),
    route("exports/tips.<table:kind>", get=tips.export_tips),
    # Search
    route("search/", get=search.search_sentences),
    route("search/songs/", get=search.search_songs),
    route("exports/search.<table:kind>", get=search.export_search),
    route("search/methods/", get=search.get_search_methods),
    route("search/train/", post=search.train_doc2vec),
    route("search/rebuild/", post=search.rebuild_index),
    route("impressions/", get=impressions.list_impressions, post=impressions.save_impression),
    route("impressions/<id:impression>/", put=impressions.rename_impression, delete=impressions.delete_impression),
    route("impressions/<id:impression>/marks/", get=impressions.list_marks, post=impressions.mark_sentence),
    # Campaigns
    route("campaigns/", get=campaigns.list_campaigns, post=campaigns.create_campaign),
    route("campaigns/open/", get=campaigns.list_open_campaigns),
    route(
        "campaigns/<id:campaign>/",
        get=campaigns.get_campaign,
        patch=campaigns.change_campaign,
        delete=campaigns.delete_campaign,
    ),
    route("campaigns/<id:campaign>/state/", post=campaigns.set_campaign_state),
    route("campaigns/<id:campaign>/draw/", post=campaigns.draw_sentences),
    route("campaigns/<id:campaign>/sentences/", post=campaigns.send_sentences),
    route("campaigns/<id:campaign>/gold/", post=campaigns.add_gold_items),
    route("annotators/", get=campaigns.list_annotators),
    # Labelling
    route("campaigns/mine/", get=labelling.list_my_campaigns),
    route("campaigns/<id:campaign>/next/", post=labelling.take_next_item),
    route(
        "campaigns/<id:campaign>/items/<id:item>/answer/",
        post=labelling.answer_item,
        put=labelling.revise_answer,
        delete=labelling.undo_answer,
    ),
    route("campaigns/<id:campaign>/items/<id:item>/skip/", post=labelling.skip_item),
    route("campaigns/<id:campaign>/items/<id:item>/flag/", post=labelling.flag_item),
    route("campaigns/<id:campaign>/answers/mine/", get=labelling.list_my_answers),
    route("campaigns/<id:campaign>/guidelines/", get=labelling.get_guidelines, put=labelling.publish_guidelines),
    route("criteria/", get=labelling.list_criteria),
    # Inspection, agreement and labels
    route("items/", get=inspection.list_items),
    route("items/<id:item>/", get=inspection.get_item),
    route("items/<id:item>/discussion/", get=inspection.get_discussion, post=inspection.add_comment),
    route("items/<id:item>/verdict/", post=inspection.give_verdict),
    route("items/<id:item>/reopen/", post=inspection.reopen_item),
    route("items/<id:item>/send-back/", post=inspection.send_item_back),
    route("items/<id:item>/exclude/", post=inspection.exclude_item),
    route("items/<id:item>/recut/", post=inspection.recut_item),
    route("items/<id:item>/gold/", post=inspection.set_item_gold),
    route("items/<id:item>/example/", post=inspection.make_example),
    route("campaigns/<id:campaign>/agreement/", get=agreement.get_agreement),
    route("audits/", get=agreement.list_audits, post=agreement.start_audit),
    route("audits/<id:audit>/outcome/", get=agreement.get_audit_outcome),
    route("campaigns/<id:campaign>/answers/", get=labels.list_answers),
    route("verdicts/", get=labels.list_verdicts),
    route("dataset/", get=labels.get_dataset),
    route("dataset/import/", post=label_files.import_labels),
    route("exports/verdicts.<table:kind>", get=label_files.export_verdicts),
    route("exports/mtips.<table:kind>", get=label_files.export_mtips),
    route("exports/answers.<table:kind>", get=label_files.export_answers),
    route("exports/splits.zip", get=label_files.export_splits),
    # The workspace
    route("models/", get=models.list_models),
    route("models/retrain/", post=models.retrain_model),
    route("models/<id:number>/promote/", post=models.promote_model),
    route("models/roll-back/", post=models.roll_back_model),
    route("models/settings/", get=models.get_ranking_settings, patch=models.change_ranking_settings),
    route("jobs/", get=jobs.list_jobs),
    route("jobs/<id:job>/", get=jobs.get_job),
    route("jobs/<id:job>/cancel/", post=jobs.cancel_job),
    route("jobs/<id:job>/retry/", post=jobs.retry_job),
    route("me/", get=people.get_me),
    route("people/", get=people.list_people),
    route("audit-log/", get=people.list_audit_entries),
]

app_name = "api"
urlpatterns = [
    path("docs/", reference.page, name="docs"),
    path("v1/", RedirectView.as_view(pattern_name="api:docs")),
    path("v1/schema/", reference.schema, name="schema"),
    path("v1/", include(ROUTES)),
    re_path(r"^v1/.*[^/]$", add_slash),
]
