"""How the corpus tells the apps above it what happened. Each is sent inside the transaction that did it."""

from django.dispatch import Signal

# song_ids, by: these songs have new reviews, new likes, or a new title, singer or id; or they have lost reviews.
songs_changed = Signal()
# There are sentences that were not there before.
sentences_added = Signal()
