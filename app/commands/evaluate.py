"""`wordcompany evaluate`."""

import json
from typing import Any

import click

from wordcompany import evaluation
from wordcompany.app.commands.terminal import json_option, model_argument, open_model, print_table
from wordcompany.console import print_document, say


@click.command()
@model_argument
@click.argument("datasets", nargs=-1, required=True)
@click.option("--spelling-map", metavar="FILE", help="Two columns: a set's spelling, and the corpus's.")
@click.option("--errors", default=0, type=click.IntRange(0), metavar="N", help="List N errors, with their contexts.")
@click.option(
    "--kind", type=click.Choice(["discovery", "taxonomy", "terms"]), help="What the sets are, if no heading tells."
)
@json_option
def evaluate(
    model_path: str, datasets: tuple[str, ...], spelling_map: str | None, errors: int, kind: Any, as_json: bool
) -> None:
    """Score a model on word pairs, synonym questions, lists of hypernyms, taxonomies and term lists."""
    spelling = evaluation.read_spelling_map(spelling_map) if spelling_map else {}
    sets, model = [evaluation.read_dataset(path, kind) for path in datasets], open_model(model_path)
    reports = [report for each in sets for report in evaluation.evaluate(model, each, spelling, errors)]
    if as_json:
        document = json.dumps([report.model_dump() for report in reports], indent=2, ensure_ascii=False)
        print_document(document.encode(errors="replace") + b"\n")
        return
    for report in reports:
        say(f"{report.dataset}: {report.task}, {report.covered:,} of {report.items:,} covered ({report.coverage:.1%})")
        rows = [
            (
                score.method,
                score.value,
                f"{score.low:.3f} to {score.high:.3f}",
                score.p_value and f"{score.p_value:.2g}",
            )
            for score in report.scores
        ]
        print_table([("method", report.metric, "95% interval", f"p against {report.baseline}"), *rows])
        if report.figures:
            click.echo()
            print_table(list(report.figures.items()))
        for mistake in report.errors:
            click.echo()
            context_rows = [(f"  {word}", " ".join(contexts)) for word, contexts in mistake.contexts.items()]
            print_table([("error:", " / ".join(mistake.words)), *context_rows])
        click.echo()
