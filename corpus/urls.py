from django.urls import path

from corpus.views import imports, songs, submitting

app_name = "corpus"
urlpatterns = [
    path("songs/", songs.song_list, name="songs"),
    path("songs/<int:pk>/", songs.song_page, name="song"),
    path("songs/<int:pk>/edit/", songs.edit_song, name="edit_song"),
    path("songs/submit/", submitting.submit, name="submit"),
    path("songs/submit/preview/", submitting.preview, name="preview"),
    path("songs/submit/details/", submitting.song_details, name="import_details"),
    path("songs/imports/", imports.import_list, name="imports"),
    path("songs/imports/<int:pk>/", imports.import_page, name="import"),
    path("songs/imports/<int:pk>/undo/", imports.undo, name="undo_import"),
]
