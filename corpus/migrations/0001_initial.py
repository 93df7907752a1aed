import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workspace", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300)),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Not imported yet"), ("done", "Imported"), ("undone", "Undone")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                (
                    "has_strays",
                    models.BooleanField(
                        default=False, help_text="It is not done, yet some of its changes may be stored."
                    ),
                ),
                ("as_sentences", models.BooleanField(default=False)),
                ("songs", models.PositiveIntegerField(default=0, help_text="In the file.")),
                ("new_songs", models.PositiveIntegerField(default=0)),
                ("reviews", models.PositiveIntegerField(default=0, help_text="Added.")),
                (
                    "duplicates",
                    models.PositiveIntegerField(default=0, help_text="Stored before, or repeated in the file."),
                ),
                ("likes_changed", models.PositiveIntegerField(default=0)),
                ("skipped", models.PositiveIntegerField(default=0)),
                ("song_ids", models.JSONField(default=list)),
                ("remarks", models.JSONField(default=list)),
                ("skipped_rows", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        help_text="Importing, later undoing.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="workspace.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(help_text="As written.")),
                ("digest", models.BigIntegerField()),
                ("likes", models.PositiveBigIntegerField(null=True)),
                (
                    "ready_made",
                    models.BooleanField(default=False, help_text="One sentence already, to be taken unchanged."),
                ),
                ("is_cut", models.BooleanField(default=False)),
                (
                    "cleaned",
                    models.TextField(
                        blank=True, help_text="The text that its sentences are spans of; set when it is cut."
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="corpus.import"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Song",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("external_id", models.CharField(blank=True, max_length=300, verbose_name="Song id at your service")),
                ("title", models.CharField(max_length=300, verbose_name="Title")),
                ("singer", models.CharField(blank=True, max_length=300, verbose_name="Singer")),
                ("genre", models.CharField(blank=True, max_length=60, verbose_name="Genre")),
                ("play_count", models.PositiveBigIntegerField(blank=True, null=True, verbose_name="Play count")),
                ("lyrics", models.TextField(blank=True, max_length=20000, verbose_name="Lyrics")),
                ("description", models.TextField(blank=True, max_length=20000, verbose_name="Song description")),
                ("film_description", models.TextField(blank=True, max_length=20000, verbose_name="Film description")),
                ("review_count", models.PositiveIntegerField(default=0)),
                ("is_sample", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "imported_as",
                    models.BigIntegerField(
                        help_text="Digest of the title and singer that it was imported by, which find it after an edit.",
                        null=True,
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        help_text="Undoing it removes the song. Unset by an edit.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="corpus.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "fingerprint",
                    models.BigIntegerField(help_text="Equal for the same words in any script or punctuation."),
                ),
                ("language", models.CharField(blank=True, max_length=8)),
                ("is_retired", models.BooleanField(default=False)),
                (
                    "style_score",
                    models.FloatField(help_text="The style model's logit: 0 is where it is least sure.", null=True),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sentences", to="corpus.review"
                    ),
                ),
                (
                    "style_version",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="workspace.modelversion",
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sentences",
                        to="corpus.song",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="review",
            name="song",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="reviews", to="corpus.song"
            ),
        ),
        migrations.AddConstraint(
            model_name="song",
            constraint=models.UniqueConstraint(
                condition=models.Q(("external_id", ""), _negated=True),
                fields=("external_id",),
                name="one_song_an_id",
                violation_error_message="Another song already has this id.",
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(fields=["song", "fingerprint"], name="corpus_sent_song_id_485ff9_idx"),
        ),
        migrations.AddConstraint(
            model_name="sentence",
            constraint=models.CheckConstraint(
                condition=models.Q(("start__lt", models.F("end"))), name="sentence_is_a_span"
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(condition=models.Q(("is_cut", False)), fields=["id"], name="uncut_reviews"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                models.F("song"),
                models.OrderBy(
                    models.Func(models.F("likes"), template="COALESCE(%(expressions)s, 0)"), descending=True
                ),
                models.F("id"),
                models.F("source"),
                name="reviews_by_likes",
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(fields=("song", "digest"), name="one_review_a_text"),
        ),
    ]
