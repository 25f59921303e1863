"""A command for each query, made from its declaration and named after its route. It needs no server."""

import inspect
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import click
from pydantic.fields import FieldInfo

from wordcompany.app.commands.display import show
from wordcompany.app.commands.terminal import open_model
from wordcompany.declaration import QUERIES, Arguments, Batch, Format, Query, Result, WordPair
from wordcompany.model_set import ModelSet
lazy from wordcompany.text.files import read_text
lazy from wordcompany.text.grid import read_grid
lazy from wordcompany.text.word_lists import read_word_list

_STANDARD_INPUT = "-"
_PART_ITEMS, _PART_RESULTS = 100, 100_000  # a long list is asked in parts of this size; a judgement
_PAIR_OF_MODELS = ("model1", "model2")
_FORMAT_FLAGS: dict[Format, tuple[list[str], str]] = {
    "json": (["--json"], "Print JSON."),
    "csv": (["--csv"], "Print CSV."),
    "turtle": (["--skos", "--turtle"], "Print SKOS, in Turtle."),
    "solr": (["--solr"], "Print a synonyms file for Solr or Elasticsearch."),
}
BY_COMMAND = {query.path.strip("/").replace("/", "-"): query for query in QUERIES.values()}


class QueryCommand(click.Command):
    """Runs one query. Its arguments are the models and then what the query requires; the rest are options."""

    def __init__(self, name: str, query: Query, **defaults: Any) -> None:
        self.query, self._fields = query, query.parameters.model_fields
        self._takes_two_models = query.across_models and all(name in self._fields for name in _PAIR_OF_MODELS)
        self._list_name = _main_list(self._fields)
        summary = inspect.getdoc(query.function)
        super().__init__(name, params=list(self._parameters(defaults)), callback=self.run, help=summary)

    def run(self, **given: Any) -> None:
        formats = [each for each in self.query.formats if given.pop(f"as_{each}")]
        if len(formats) > 1:
            raise click.UsageError("choose one format")
        if self._list_name:
            given[self._list_name] = self._items(given[self._list_name], given.pop("file"))
        subject = self._subject(given)
        show(self.answer(subject, given), *formats)

    def answer(self, subject: Any, given: Arguments) -> Result:
        query = self.query
        other_models = {name: open_model(path) for name in query.other_models if (path := given.pop(name))}
        arguments = {name: value for name, value in given.items() if value not in (None, ())}
        if not query.batched:
            return query.function(subject, **self._checked(arguments) | other_models)  # type: ignore[no-any-return]
        whole = self._checked(arguments | {query.batched: []}) | {query.batched: arguments[query.batched]}
        parts = query.parts(whole, _PART_ITEMS, _PART_RESULTS)
        return Batch.joined(query.function(subject, **self._checked(part) | other_models) for part in parts)

    def _checked(self, arguments: Arguments) -> Arguments:
        """Validate the arguments under their public names, so that an error gives the names that the user knows."""
        public = {self.query.http_names.get(name, name): value for name, value in arguments.items()}
        return vars(self.query.validate(public))

    def _parameters(self, defaults: Arguments) -> Iterator[click.Parameter]:
        if self._takes_two_models:
            yield from (click.Argument([name], metavar=f"{name.upper()}.npz") for name in _PAIR_OF_MODELS)
        elif self.query.across_models:
            yield click.Argument(["model_paths"], nargs=-1, required=True, metavar="MODEL.npz...")
        else:
            yield click.Argument(["model_path"], metavar="MODEL.npz")
        for name, field in self._fields.items():
            if name == self._list_name:
                yield click.Argument([name], nargs=-1)
                yield click.Option(
                    ["--file", "-f"], metavar="FILE", help=f"Read the {name} from a file; - for standard input."
                )
            elif name in self.query.other_models:
                yield click.Option([_flag(name)], metavar="MODEL.npz", help="Another model.")
            elif name == "by" and field.is_required():  # typed as in the commands where it may be left out
                yield click.Option([_flag(name)], required=True, help=field.description)
            elif field.is_required():
                yield click.Argument([name])
            elif not (self._takes_two_models and name in _PAIR_OF_MODELS):
                yield _option(name, field, defaults.get(name, field.default))
        for each in self.query.formats:
            flags, description = _FORMAT_FLAGS[each]
            yield click.Option([*flags, f"as_{each}"], is_flag=True, help=description)

    def _subject(self, given: Arguments) -> Any:
        """Open the model or models, and leave in `given` only the query's arguments."""
        if not self.query.across_models:
            return open_model(given.pop("model_path"))
        paths = [given[name] for name in _PAIR_OF_MODELS] if self._takes_two_models else given.pop("model_paths")
        stems = [Path(path).stem for path in paths]
        names = [click.format_filename(name) for name in (stems if len(set(stems)) == len(stems) else paths)]
        if self._takes_two_models:
            given.update(zip(_PAIR_OF_MODELS, names, strict=True))
        return ModelSet({name: open_model(path) for name, path in zip(names, paths, strict=True)})

    def _items(self, typed: Sequence[str], file: str | None) -> list[Any] | None:
        """Return the items typed and then those of a file. A required list falls back on standard input."""
        assert self._list_name
        field = self._fields[self._list_name]
        if not typed and not file:
            if not field.is_required():
                return None
            if sys.stdin.isatty():
                raise click.UsageError(f"give some {self._list_name}, or --file")
        source = file or (_STANDARD_INPUT if _STANDARD_INPUT in typed or not typed else None)
        items: list[Any] = [item for item in typed if item != _STANDARD_INPUT]
        in_pairs = WordPair in _leaves(field.annotation)
        if in_pairs:
            if len(items) % 2:
                raise click.UsageError("give the words in pairs")
            items = list(zip(items[::2], items[1::2], strict=True))
        if source:
            items += _read_items(source, in_pairs, self._list_name)
        if not items:
            raise click.ClickException(f"the list holds no {self._list_name}")
        return items


def _main_list(fields: dict[str, FieldInfo]) -> str | None:
    """Name the parameter that takes the rest of the command line: a list that comes first, or is required.

    `where` is an option in every command.
    """
    for place, (name, field) in enumerate(fields.items()):
        if _is_list(field) and (place == 0 or field.is_required()) and name != "where":
            return name
    return None


def _read_items(source: str, in_pairs: bool, name: str) -> list[Any]:
    if in_pairs:
        return [(row.cells[0], row.cells[1]) for row in read_grid(source)]
    if name == "sentences":  # their commas separate no columns
        return [line for line in read_text(source).splitlines() if line.strip()]
    return read_word_list(source)


def _option(name: str, field: FieldInfo, default: Any) -> click.Option:
    """Make the option for a parameter. The query checks its value, so its type only says what it may be."""
    flag, leaves = _flag(field.alias or name), _leaves(field.annotation)
    shared: Arguments = {"default": default, "help": field.description, "show_default": bool(default)}
    if leaves == [bool]:
        return click.Option([f"{flag}/--no-{flag[2:]}", name], **shared)
    if all(isinstance(leaf, str) for leaf in leaves):
        return click.Option([flag, name], type=click.Choice(leaves), **shared)
    metavar = "|".join(leaf if isinstance(leaf, str) else "TEXT" if leaf is str else "N" for leaf in leaves)
    kind = leaves[0] if len(leaves) == 1 else str
    return click.Option([flag, name], type=kind, metavar=metavar, multiple=_is_list(field), **shared)


def _flag(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def _inner(annotation: Any) -> Sequence[Any]:
    return get_args(annotation)[:1] if get_origin(annotation) is Annotated else get_args(annotation)


def _leaves(annotation: Any) -> list[Any]:
    """Return the plain types and literal values that an annotation is made of, None aside."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    if get_origin(annotation):
        return [leaf for inner in _inner(annotation) for leaf in _leaves(inner)]
    return [] if annotation is type(None) else [annotation]


def _is_list(field: FieldInfo) -> bool:
    def holds_list(annotation: Any) -> bool:
        return get_origin(annotation) in (list, Sequence) or any(map(holds_list, _inner(annotation)))

    return holds_list(field.annotation)
