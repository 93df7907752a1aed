from django.urls import path

from corpus.views import songs

app_name = "corpus"
urlpatterns = [
    path("songs/", songs.song_list, name="songs"),
    path("songs/<int:pk>/", songs.song_page, name="song"),
    path("songs/<int:pk>/edit/", songs.edit_song, name="edit_song"),
]
