"""How annotation tells the apps above it what happened. Each is sent inside the transaction that did it."""

from django.dispatch import Signal

# sentence_ids, song_ids: verdicts on these were given, withdrawn or imported. An annotator may be waiting.
verdicts_changed = Signal()
# sentence_ids, song_ids: these were retired (excluded or cut again), or brought back.
retirement_changed = Signal()
