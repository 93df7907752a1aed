"""Every speed figure in one run, beside the yardsticks. Run it on a quiet machine.

    python -m benchmarks DATA YARDSTICKS [--label-studio VENV] [PART ...]

DATA holds mtips.xlsx and the song files. YARDSTICKS holds paper_pipeline.py and time_label_studio.py.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path


def label_studio_figures(script: Path, venv: Path, mtips: Path) -> dict[str, float]:
    report = json.loads(subprocess.check_output([sys.executable, script, venv, mtips]).splitlines()[-1])
    return {
        "answer_ms": report["cycle"]["cpu_ms"]["p50"],
        "export_s": report["export_all_csv"]["wall_ms"] / 1000,
        "script_kb": report["page"]["js"]["bytes"] / 1000 if report["page"] else 0,
        "idle_mb": report["restart"]["rss_mib"] * 2**20 / 1e6,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("yardsticks", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help="modules of this folder to run (default: all)")
    parser.add_argument("--label-studio", type=Path, metavar="VENV", help="an environment with label-studio installed")
    options = parser.parse_intermixed_args()
    data, deep = options.data, options.data / "songs-deep.jsonl.gz"
    parts = {
        "labelling": ["--crowd", deep],
        "label_exports": [],
        "pipeline": [deep, "--yardstick", options.yardsticks / "paper_pipeline.py"],
        "importing": [],
        "search_scale": [data / "songs-wide.jsonl.gz"],
        "pages": [data],
    }
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no part called {unknown.pop()}; choose from {', '.join(parts)}")
    if options.label_studio:
        figures = label_studio_figures(
            options.yardsticks / "time_label_studio.py", options.label_studio, data / "mtips.xlsx"
        )
        print("Label Studio:", figures)
        os.environ["LABEL_STUDIO_FIGURES"] = json.dumps(figures)
    for part in options.parts or parts:
        print(f"\n== {part}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{part}", *parts[part]], check=True)


main()
