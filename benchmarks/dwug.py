"""Correlates the differences of /shifts with people's ratings of change, in DWUG (Schlechtweg and others 2021).

The model is built from DWUG's own passages, each a document, and from any other text that is given.
"""

import csv
import json
import tempfile
from pathlib import Path

import click
from scipy import stats

from wordcompany import Model, builder, limits


def read_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@click.command(help=__doc__)
@click.argument("dwug", type=Path)
@click.argument("other_text", nargs=-1, type=Path)
def main(dwug, other_text):
    uses = [use for path in sorted(dwug.glob("data/*/uses.csv")) for use in read_table(path)]
    with tempfile.TemporaryDirectory() as folder:
        passages, path = Path(folder, "uses.jsonl"), Path(folder, "model.npz")
        passages.write_text("".join(json.dumps({"text": u["context"], "period": u["grouping"]}) + "\n" for u in uses))
        builder.build([passages, *other_text], path, examples="all", keep_fields="period")
        model = Model.load(path)
        shifts = model.shifts("period=1", "period=2", limits.MAX_RESULTS, max_q=1).results
    differences = {shift.word.lower(): shift.difference for shift in shifts}
    ratings = {row["lemma"].split("_")[0]: row for row in read_table(dwug / "stats/opt/stats_groupings.csv")}
    words = [word for word in ratings if word in differences]
    print(f"{len(words)} of {len(ratings)} words are frequent enough in both periods")
    for column, sign in (("change_graded", 1), ("COMPARE", -1)):
        rated = [sign * float(ratings[word][column]) for word in words]
        print(f"Spearman with {column}: {stats.spearmanr([differences[word] for word in words], rated).statistic:.2f}")


if __name__ == "__main__":
    main()
