from django.urls import path

from annotation.views import answers, campaigns, exchange, figures, items, labelling

app_name = "annotation"
urlpatterns = [
    path("label/", labelling.work, name="work"),
    path("label/<int:campaign>/", labelling.label, name="label"),
    path("label/<int:campaign>/send/", labelling.send, name="send"),
    path("label/<int:campaign>/progress/", labelling.progress, name="progress"),
    path("label/<int:campaign>/answers/", answers.my_answers, name="my_answers"),
    path("label/<int:campaign>/answers/<int:item>/", labelling.relabel, name="relabel"),
    path("label/discussions/<int:item>/", answers.discussion, name="discussion"),
    path("inspect/", items.first_item, name="inspection"),
    path("inspect/<int:item>/", items.one_item, name="item"),
    path("campaigns/", campaigns.campaign_list, name="campaigns"),
    path("campaigns/new/", campaigns.new_campaign, name="new_campaign"),
    path("campaigns/songs/", campaigns.song_choices, name="song_choices"),
    path("campaigns/<int:campaign>/", campaigns.overview, name="campaign"),
    path("campaigns/<int:campaign>/agreement/", figures.agreement, name="agreement"),
    path("campaigns/<int:campaign>/guidelines/", campaigns.guidelines, name="guidelines"),
    path("campaigns/<int:campaign>/sentences/", campaigns.add_sentences, name="add_sentences"),
    path("campaigns/<int:campaign>/gold/", campaigns.mix_in_gold, name="mix_in_gold"),
    path("campaigns/<int:campaign>/settings/", campaigns.campaign_settings, name="settings"),
    path("campaigns/<int:campaign>/state/", campaigns.change_state, name="change_state"),
    path("campaigns/<int:campaign>/delete/", campaigns.delete, name="delete_campaign"),
    path("dataset/", figures.dataset, name="dataset"),
    path("dataset/import/", exchange.import_labels, name="import_labels"),
    path("dataset/import/<int:job>/", exchange.imported_labels, name="imported_labels"),
    path("dataset/export/", exchange.export, name="export"),
]
