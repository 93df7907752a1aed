from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workspace.commands import WorkspaceCommand

if TYPE_CHECKING:
    from annotation.stats.kappa import Kappa
    from annotation.stats.summary import Summary

Q1_UNDEFINED = {"no_items": "no item has two answers", "all_no": "every answer is no", "all_yes": "every answer is yes"}
Q2_UNDEFINED = Q1_UNDEFINED | {"all_no": "nobody ticked it", "all_yes": "every answer ticked it"}


class Command(WorkspaceCommand):
    help = "Measure agreement in a table with the columns song, sentence, annotator, tip and criteria. Stores nothing."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="CSV, xlsx, JSON or JSON Lines, one answer a row")
        parser.add_argument("--json", action="store_true", help="print one line of JSON")
        parser.add_argument("--encoding", default="", help="the file's encoding, if the guess is wrong")
        parser.add_argument("--all-items", action="store_true", help="in an export, count least-sure items too")

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.stats.summary import summarise
        from annotation.stats.table import read_answers

        table = read_answers(options["file"], encoding=options["encoding"], all_items=options["all_items"])
        if table.repeats:
            self.say(f"Rows that repeat an annotator's answer to an item: {table.repeats}. The last one counts.")
        summary = summarise(table.ratings, table.names)
        if options["json"]:
            self.write_json(summary.as_json())
        else:
            self.stdout.write("\n".join(_lines(summary)))


def _lines(summary: "Summary") -> list[str]:
    return [
        f"Fleiss' kappa: {_described(summary.kappa, Q1_UNDEFINED)}",
        f"Items with two or more answers: {summary.kappa.items}",
        f"Krippendorff's alpha: {_figure(summary.alpha)}",
        "\nKappa by criterion",
        *(f"  {c.number} {c.name}: {_described(kappa, Q2_UNDEFINED)}" for c, _, kappa in summary.criteria),
        "\nAnnotators",
        *(
            f"  {a.name}: {a.answers} answers, {a.yes_rate:.0%} yes, kappa without them {_figure(a.kappa_without)}"
            for a in summary.annotators
        ),
        "\nCohen's kappa by pair",
        *(f"  {p.first.name}, {p.second.name}: {_figure(p.kappa)} on {p.items} items" for p in summary.pairs),
    ]


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def _described(kappa: "Kappa", reasons: dict[str, str]) -> str:
    if kappa.undefined:
        return f"undefined, because {reasons[kappa.undefined]}"
    return f"{_figure(kappa.value)} (95% interval {_figure(kappa.low)} to {_figure(kappa.high)}), {kappa.band}"
