"""Prints an answer. Notes and unknown words go to standard error, so that they never enter a saved file."""

import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import click
from pydantic import BaseModel

from wordcompany.app.commands.terminal import facts, print_table
from wordcompany.console import print_document, say, warn
from wordcompany.declaration import Batch, Format, Result, WordResult
from wordcompany.output.tabular import fields_of, listed_field, records_of, tabulate
from wordcompany.queries.content import Content
from wordcompany.queries.examples import Concordance, Line, Source
from wordcompany.queries.key_terms import KeyTerm, KeyTerms
from wordcompany.queries.neighbours import Neighbours
from wordcompany.queries.ordering import Ordering
from wordcompany.queries.search import SearchLines
from wordcompany.queries.similarity import Similarity
from wordcompany.queries.taxonomy.results import Taxonomy
lazy from wordcompany.app.formats import WRITERS

_MOST_EXPLAINED = 10  # notes on the words of a longer batch would bury its table
_NARROWEST_LINE = 60  # characters of a hit and its context; less is not worth reading
_BATCH_COLUMNS: dict[type[Result], list[str]] = {
    Neighbours: ["word", "neighbour_word", "score", "frequency"],
    Content: ["word", "frequency", "self_information", "kl_divergence", "specificity", "contexts"],
    Ordering: ["hyponym", "hypernym", "confidence", "is_a_probability", "evidence"],
    Similarity: ["word1", "word2", "score", "sparse_score", "shared_context_count"],
}


def show(answer: Result, chosen: Format | None = None) -> None:
    """Print an answer in the chosen format. If an item of a batch has no answer, exit with status 1."""
    if chosen == "json":
        print_document(answer.model_dump_json(indent=2).encode() + b"\n")
    elif chosen:
        print_document(WRITERS[chosen].write(answer))
    elif isinstance(answer, Batch):
        _print_batch(answer)
    else:
        _LAYOUTS.get(type(answer), _print_fields)(answer)
    items = answer.results if isinstance(answer, Batch) else []
    for note in dict.fromkeys(getattr(each, "note", None) for each in [answer, *(item.result for item in items)]):
        if note:
            warn(f"Note: {note}")
    for problem in getattr(answer, "unknown", []):
        warn(f"Left out: {problem.sentence()}")
    for item in items if chosen is None and len(items) <= _MOST_EXPLAINED else []:
        _explain_word(item.result)
    failures = [item.error for item in items if item.error]
    for problem in failures:
        warn(f"Error: {problem.sentence()}")
    if failures:
        sys.exit(1)


def _explain_word(answer: Result | None) -> None:
    """Say what a word of a batch's table merged, and what else may have been meant."""
    if not isinstance(answer, WordResult):
        return
    if any(form.lower() != answer.word.lower() for form in answer.forms):
        forms = ", ".join(f"{form} ({count:,})" for form, count in answer.forms.items())
        warn(f"Note: {answer.word!r} counts {forms}.")
    if answer.other_readings:
        warn(f"Note: besides {answer.word!r}, you may mean {' or '.join(map(repr, answer.other_readings))}.")


def _print_batch(batch: Batch[Any]) -> None:
    columns, records = tabulate(batch)
    if answered := [item.result for item in batch.results if item.result is not None]:
        shown = _BATCH_COLUMNS.get(type(answered[0]), [column for column in columns if column != "error"])
        rows = ([record[column] for column in shown] for record in records if "error" not in record)
        print_table([[column.removesuffix("_word") for column in shown], *rows])


def _print_fields(answer: Result) -> None:
    """Print the plain facts, and then each list of results."""
    lists = {name: value for name, value in fields_of(answer).items() if _holds_results(value)}
    plain = facts(answer, but={"note", *lists})
    print_table(((name, value) for name, value in plain if value not in (None, [], {})), align_numbers=False)
    for name, entries in lists.items():
        if isinstance(entries, list) and any(map(_has_groups, entries)):
            for entry in entries:  # too much for one line of a table
                click.echo()
                _print_fields(entry)
        else:
            click.echo(f"\n{name}:")
            _print_entries(entries)
    if not lists and (listed := listed_field(type(answer))) and getattr(answer, listed[0]) == []:
        warn(f"No {listed[0]} found.")


def _has_groups(entry: Result) -> bool:
    return any(isinstance(value, BaseModel) for value in fields_of(entry).values())


def _holds_results(value: Any) -> bool:
    entries = list(value.values()) if isinstance(value, dict) else value
    return isinstance(entries, list) and any(isinstance(entry, Result) for entry in entries)


def _print_entries(entries: Sequence[Result] | dict[str, Result]) -> None:
    if isinstance(entries, dict):
        records = [{"": name} | fields_of(entry) for name, entry in entries.items()]
    else:
        records = [record for entry in entries for record in records_of(entry)]
    if records:
        print_table([list(records[0]), *(list(record.values()) for record in records)])


def _print_tree(taxonomy: Taxonomy) -> None:
    """Print a taxonomy as an indented table, with the terms that have no link last."""
    lines = sorted(taxonomy.lines(), key=lambda line: line.status == "unlinked")
    rows = (
        ["  " * line.depth + line.term, line.score, line.basis, line.matches, line.aliases]
        for line in lines
        if line.depth is not None
    )
    print_table([["term", "score", "basis", "matches", "aliases"], *rows])
    if taxonomy.suggestions:
        click.echo("\nSuggestions, too weak to be links:")
        guesses = ([each.hyponym_term, each.hypernym_term, each.score, each.basis] for each in taxonomy.suggestions)
        print_table([["term", "might be under", "score", "basis"], *guesses])


def _print_terms(terms: KeyTerms) -> None:
    columns = ["term", "score", "frequency", "per_million", "reference_per_million", "aliases"]
    records = (fields_of(term) | {"reference_per_million": _reference_rate(term)} for term in terms.results)
    print_table([columns, *([record[column] for column in columns] for record in records)])


def _reference_rate(term: KeyTerm) -> float | str | None:
    bound = term.reference_per_million_at_most
    return term.reference_per_million if bound is None else f"at most {bound:.3g}"


def _print_lines(concordance: Concordance | SearchLines) -> None:
    # Sorted hits are read down a column. A file or a pipe gets whole sentences.
    is_aligned = isinstance(concordance, SearchLines) and sys.stdout.isatty()
    for text in _aligned(concordance.examples) if is_aligned else map(_whole, concordance.examples):
        say(text)
    warn(f"{len(concordance.examples):,} shown, of {concordance.total:,} kept and {concordance.count:,} counted.")


def _whole(line: Line) -> str:
    return " ".join(f"{line.left}[{line.keyword}]{line.right} {_citation(line.source)}".split())


def _aligned(lines: Sequence[Line]) -> Iterator[str]:
    """Fit each line to the terminal, with its hit at the same column and its place at the end."""
    places = [_place(line.source) if line.source else "" for line in lines]
    room = max(shutil.get_terminal_size().columns - max(map(len, places), default=0) - 2, _NARROWEST_LINE)
    before = room * 2 // 5
    for line, place in zip(lines, places, strict=True):
        left, hit, right = (re.sub(r"\s+", " ", part) for part in (line.left, f"[{line.keyword}]", line.right))
        rest = hit + right[: max(room - before - len(hit), 0)]
        yield f"{left[-before:]:>{before}}{rest:<{room - before}}  {place}".rstrip()


def _citation(source: Source | None) -> str:
    return f"({', '.join([_place(source), *source.fields.values()])})" if source else ""


def _place(source: Source) -> str:
    return source.file if source.record is None else f"{source.file}:{source.record}"


_LAYOUTS: dict[type[Result], Callable[[Any], None]] = {
    Taxonomy: _print_tree,
    KeyTerms: _print_terms,
    Concordance: _print_lines,
    SearchLines: _print_lines,
}
