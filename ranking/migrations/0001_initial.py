import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
        ("corpus", "0001_initial"),
        ("workspace", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="TipChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("tip_id", models.BigIntegerField(unique=True)),
                ("song_id", models.BigIntegerField()),
                ("song_external_id", models.CharField(blank=True, max_length=300)),
                ("withdrawn", models.BooleanField()),
                ("text", models.TextField(blank=True)),
                ("position", models.PositiveIntegerField(null=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Audit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lists", models.JSONField(help_text="For each song, the ids of its tips' sentences, best first.")),
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="audit", to="annotation.campaign"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="workspace.modelversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("settings", models.JSONField()),
                ("context", models.JSONField(help_text="The title and singer that the style model read.")),
                ("topics", models.JSONField(help_text="Each topic's share of the song and its leading words.")),
                ("unread", models.JSONField(help_text="Reviews left out, by a language that the model does not know.")),
                ("reviews", models.PositiveIntegerField()),
                ("last_review", models.BigIntegerField()),
                ("started_at", models.DateTimeField()),
                (
                    "used",
                    models.JSONField(
                        help_text="Ids of the reviews that bore on the result. The next run skips the rest."
                    ),
                ),
                ("pool", models.JSONField(help_text="The weighed candidates, by sentence id.")),
                (
                    "song",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="run", to="corpus.song"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="workspace.modelversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedSettings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("values", models.JSONField()),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("pk", 1)), name="one_row_of_settings")],
            },
        ),
        migrations.CreateModel(
            name="Tip",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.BigIntegerField(help_text="Its sentence's.")),
                ("text", models.TextField(help_text="As listeners see it. The sentence keeps the original.")),
                (
                    "state",
                    models.CharField(
                        choices=[("proposed", "Proposed"), ("approved", "Approved"), ("rejected", "Rejected")],
                        default="proposed",
                        max_length=10,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("model", "Proposed by the model"),
                            ("verdict", "Judged a tip by the team"),
                            ("curator", "Picked by a curator"),
                        ],
                        max_length=10,
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("not_a_tip", "Not a tip"),
                            ("needs_context", "Needs its context"),
                            ("badly_cut", "Badly cut"),
                            ("too_similar", "Too similar to another"),
                            ("unsuitable", "Offensive or spam"),
                            ("other", "Another reason"),
                        ],
                        max_length=20,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                (
                    "revision",
                    models.PositiveIntegerField(default=0, help_text="Grows with each change that a person makes."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("score", models.FloatField(null=True)),
                ("style", models.FloatField(help_text="The probability of being a tip.", null=True)),
                (
                    "content",
                    models.FloatField(
                        help_text="The share of the song's candidates with a lower content score.", null=True
                    ),
                ),
                (
                    "novelty",
                    models.FloatField(help_text="The part of it that the tips before it do not cover.", null=True),
                ),
                ("criterion", models.PositiveSmallIntegerField(null=True)),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sentence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tips", to="corpus.sentence"
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tips",
                        to="corpus.song",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="workspace.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "before",
                    models.JSONField(
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        help_text="Null when the step made the tip.",
                        null=True,
                    ),
                ),
                ("replacements", models.JSONField(default=list, help_text="Ids of the tips proposed in its place.")),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "tip",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="steps", to="ranking.tip"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("logit", models.FloatField()),
                ("criterion", models.PositiveSmallIntegerField()),
                (
                    "sentence",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="corpus.sentence",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workspace.modelversion"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("sentence", "version"), name="one_score_a_version")],
            },
        ),
        migrations.AddIndex(
            model_name="tip",
            index=models.Index(fields=["state", "song", "position"], name="ranking_tip_state_9bafce_idx"),
        ),
        migrations.AddConstraint(
            model_name="tip",
            constraint=models.UniqueConstraint(fields=("song", "fingerprint"), name="one_tip_a_wording"),
        ),
        migrations.AddConstraint(
            model_name="tip",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state", "rejected"), models.Q(("reason", ""), _negated=True)),
                    models.Q(models.Q(("state", "rejected"), _negated=True), ("reason", "")),
                    _connector="OR",
                ),
                name="only_a_rejection_has_a_reason",
            ),
        ),
    ]
