import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("standard", "Standard"),
                            ("pilot", "Pilot"),
                            ("audit", "Audit"),
                            ("imported", "Imported"),
                        ],
                        default="standard",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("running", "In progress"), ("paused", "Paused"), ("closed", "Closed")],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("answers_asked", models.PositiveSmallIntegerField(default=4, help_text="The inspector's setting.")),
                (
                    "answers_wanted",
                    models.PositiveSmallIntegerField(default=1, help_text="The same, or all annotators if fewer."),
                ),
                ("annotator_count", models.PositiveIntegerField(default=0)),
                (
                    "both_aspects",
                    models.BooleanField(default=False, help_text="A yes needs a criterion from each aspect."),
                ),
                (
                    "is_least_sure",
                    models.BooleanField(default=False, help_text="Some items were drawn for being borderline."),
                ),
                ("is_sample", models.BooleanField(default=False)),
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
            ],
        ),
        migrations.CreateModel(
            name="Guidelines",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "text",
                    models.TextField(blank=True, help_text="Blank for the standard text, in the reader's language."),
                ),
                (
                    "examples",
                    models.JSONField(help_text='Lists of sentences by criterion number, and under "0" what is no tip.'),
                ),
                ("change", models.CharField(blank=True, max_length=200)),
                (
                    "last_answer_id",
                    models.BigIntegerField(default=0, help_text="Answers after this one were given under it."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="editions", to="annotation.campaign"
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "position",
                    models.PositiveIntegerField(help_text="The queue's order, in which a song's items stand together."),
                ),
                (
                    "drawn",
                    models.CharField(
                        choices=[
                            ("chosen", "Chosen"),
                            ("random", "Random"),
                            ("least_sure", "Least Sure"),
                            ("gold", "Gold"),
                        ],
                        default="chosen",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Being labelled"),
                            ("gold", "Gold item"),
                            ("split", "Split on tip or not"),
                            ("criteria", "Split on criteria"),
                            ("stuck", "Cannot complete"),
                            ("flagged", "Badly cut"),
                            ("reopened", "Reopened"),
                            ("agreed", "Unanimous"),
                            ("decided", "Decided"),
                            ("excluded", "Excluded"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "queued",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.Q(("state__in", ["open", "gold"])),
                        output_field=models.BooleanField(),
                    ),
                ),
                ("wanted", models.PositiveSmallIntegerField()),
                ("answered", models.PositiveSmallIntegerField(default=0, help_text="Answers that count.")),
                (
                    "has_history",
                    models.BooleanField(default=False, help_text="If not, it has no passes and no earlier answers."),
                ),
                (
                    "version",
                    models.PositiveIntegerField(
                        default=0, help_text="Grows with each change that an inspector must see."
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "sentence",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="items",
                        to="corpus.sentence",
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="corpus.song"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EarlierAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("criteria", models.PositiveSmallIntegerField(default=0)),
                ("is_tip", models.BooleanField()),
                ("reason", models.TextField(blank=True)),
                ("token", models.CharField(blank=True, max_length=64)),
                ("replaced_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_answers",
                        to="annotation.item",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "event",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("reopened", "Reopened"),
                            ("returned", "Sent back to the annotators"),
                            ("excluded", "Excluded"),
                            ("recut", "Cut again"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="comments", to="annotation.item"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("criteria", models.PositiveSmallIntegerField(default=0)),
                ("is_tip", models.BooleanField()),
                ("reason", models.TextField(blank=True)),
                (
                    "standing",
                    models.CharField(
                        choices=[("counted", "Counted"), ("surplus", "Surplus"), ("gold", "Gold")],
                        default="counted",
                        max_length=8,
                    ),
                ),
                (
                    "blind_code",
                    models.PositiveSmallIntegerField(
                        help_text="The answer as it stood before its author saw anyone else's: what agreement counts.",
                        null=True,
                    ),
                ),
                ("saw_others", models.BooleanField(default=False)),
                (
                    "token",
                    models.CharField(
                        blank=True, help_text="Names the request, so that a replay is known.", max_length=64
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("revised_at", models.DateTimeField(null=True)),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="annotation.item",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Pass",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "why",
                    models.CharField(
                        choices=[("skipped", "Skipped"), ("flagged", "Flagged as badly cut"), ("looked", "Looked")],
                        max_length=8,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("saw_others", models.BooleanField(default=False, help_text="If so, they can never answer it.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passes",
                        to="annotation.item",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_active", models.BooleanField(default=True)),
                (
                    "hand",
                    models.JSONField(default=list, help_text="Ids of the items reserved for them, in the order shown."),
                ),
                (
                    "held_until",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When the whole hand is free for others."
                    ),
                ),
                ("song_id", models.BigIntegerField(help_text="The song of the last item dealt to them.", null=True)),
                (
                    "cursor",
                    models.PositiveIntegerField(default=0, help_text="No item before this position is left for them."),
                ),
                ("answered", models.PositiveIntegerField(default=0)),
                ("timed_answers", models.PositiveIntegerField(default=0)),
                ("timed_seconds", models.FloatField(default=0)),
                (
                    "saw_all_at",
                    models.DateTimeField(
                        help_text="When they last saw all answers, being out of the campaign.", null=True
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="seats", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("criteria", models.PositiveSmallIntegerField(default=0)),
                ("is_tip", models.BooleanField(help_text="Null is undecided, which only an import can be.", null=True)),
                (
                    "source",
                    models.PositiveSmallIntegerField(choices=[(1, "Imported"), (2, "Unanimous"), (3, "Inspector")]),
                ),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="verdicts",
                        to="annotation.item",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sentence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="verdicts", to="corpus.sentence"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(condition=models.Q(("queued", True)), fields=["campaign", "position"], name="the_queue"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["campaign", "state"], name="annotation__campaig_ca2e46_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["state"], name="annotation__state_98f1d6_idx"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("sentence", "campaign"), name="one_item_a_sentence"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(("answered__lte", models.F("wanted"))), name="no_more_answers_than_wanted"
            ),
        ),
        migrations.AddConstraint(
            model_name="earlieranswer",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("criteria", 0),
                    models.Q(("criteria__lt", 256), ("is_tip", True), ("is_tip__isnull", False)),
                    _connector="OR",
                ),
                name="earlieranswer_has_criteria_only_with_yes",
            ),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["person", "campaign", "id"], name="annotation__person__44bc1d_idx"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(
                fields=["campaign", "standing", "item", "person", "blind_code"], name="all_agreement_reads"
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("criteria", 0),
                    models.Q(("criteria__lt", 256), ("is_tip", True), ("is_tip__isnull", False)),
                    _connector="OR",
                ),
                name="answer_has_criteria_only_with_yes",
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("item", "person"), name="one_answer_a_person"),
        ),
        migrations.AddConstraint(
            model_name="pass",
            constraint=models.UniqueConstraint(fields=("item", "person"), name="one_pass_a_person"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("campaign", "person"), name="one_seat_a_person"),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("criteria", 0),
                    models.Q(("criteria__lt", 256), ("is_tip", True), ("is_tip__isnull", False)),
                    _connector="OR",
                ),
                name="verdict_has_criteria_only_with_yes",
            ),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)), fields=("item",), name="one_verdict_an_item"
            ),
        ),
    ]
