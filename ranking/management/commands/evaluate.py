from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.encoder.hub import BERT_CHINESE
from workspace.commands import WorkspaceCommand
from workspace.errors import Refusal


class Command(WorkspaceCommand):
    help = "Reproduce the paper's ablation table and its sweeps of m and the topic count, in cross-validation by song."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="labelled sentences in MTips' layout")
        parser.add_argument("--scores", type=Path, help="a CSV of fold scores: read if it exists, otherwise written")
        parser.add_argument("--folds", type=int, default=5, help="each trains a style model (%(default)s)")
        parser.add_argument("--base", default=BERT_CHINESE, help="a hub model or local folder (%(default)s)")
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each row of the table")

    def handle(self, file: Path, scores: Path | None, folds: int, base: str, json: bool, **_: Any) -> None:
        from statistics import mode

        from corpus.text.language import language_of
        from ranking.engine import study
        from ranking.engine.evaluation import DEPTH
        from ranking.engine.metrics import CUTOFFS
        from ranking.engine.style_examples import read_examples

        examples = read_examples(file)
        judged, songs = study.judged_rows(file, examples), study.rows_by_song(examples).values()
        if not any(sum(judged[row].is_tip for row in rows) >= DEPTH for rows in songs):
            raise Refusal("No song in this table has %(count)s tips, so there is nothing to measure.", count=DEPTH)
        if scores and not scores.parent.is_dir():
            raise Refusal("There is no folder %(folder)s.", folder=str(scores.parent))
        if scores and scores.is_file():
            styles = study.load_scores(scores, len(examples))
        else:
            styles = study.fold_scores(examples, folds, base, self.say)
            if scores:
                study.save_scores(styles, scores)
        results = study.experiments(
            [([judged[row] for row in rows], [styles[row] for row in rows]) for rows in songs],
            {mode(language_of(example.text) for example in examples)},
        )
        for number, (experiment, formula, variant, figures) in enumerate(results):
            values = {f"p@{k}": figures.precision[k - 1] for k in CUTOFFS} | {
                "error": figures.error,
                "distinct-1": figures.distinct_1,
                "distinct-2": figures.distinct_2,
                "repeating": figures.repeating,
                "criterion": figures.criterion,
            }
            if json:
                named = {"experiment": experiment, "formula": formula, "variant": variant, "songs": figures.songs}
                self.write_json(named | values)
                continue
            if number == 0:
                self.stdout.write(f"{figures.songs} songs".ljust(26) + "".join(f"{name:>11}" for name in values))
            cells = ("-" if value is None else f"{value:.1f}" for value in values.values())
            self.stdout.write(f"{formula:7}{variant:19}" + "".join(f"{cell:>11}" for cell in cells))
