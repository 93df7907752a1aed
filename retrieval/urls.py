from django.urls import path

from retrieval.views import impressions, methods, search, sentences

app_name = "retrieval"
urlpatterns = [
    path("search/", search.search_page, name="search"),
    path("search/results/", search.results, name="results"),
    path("search/results.<slug:format>", search.export, name="export"),
    path("search/sentences/<int:sentence>/propose/", sentences.propose, name="propose"),
    path("search/sentences/<int:sentence>/send/", sentences.send, name="send"),
    path("search/impressions/", impressions.save, name="save"),
    path("search/impressions/<int:impression>/marks/<int:sentence>/", impressions.mark, name="mark"),
    path("search/impressions/<int:impression>/rename/", impressions.rename, name="rename"),
    path("search/impressions/<int:impression>/delete/", impressions.delete, name="delete"),
    path("search/methods/", methods.methods_page, name="methods"),
    path("search/methods/train/", methods.train, name="train"),
    path("search/methods/rebuild/", methods.rebuild, name="rebuild"),
]
