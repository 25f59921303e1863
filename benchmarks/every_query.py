"""Start-up, and each query through the library, HTTP and the command line, on words drawn at random.

Lists have 100 items, and the service's cache is off. Comparisons are with OTHER, or with the model itself.
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click
import numpy as np
from measuring import WORDCOMPANY, load, serving, timings

from wordcompany import Model, ModelSet
from wordcompany.declaration import QUERIES, Query

FEWEST_ROUNDS, MOST_ROUNDS, SECONDS_EACH = 3, 50, 0.4
LIST_ITEMS, COMMON_WORDS = 100, 15_000
HEADING = f"{'':20} {'library ms':>10} {'HTTP ms':>9} {'first ms':>9} {'a second':>9} {'command s':>9} {'x imports':>9}"


def varied(query: Query, words: Iterator[str]) -> dict[str, Any]:
    """Return the query's example with other words in it."""
    arguments = dict(query.example)
    if "sentences" in arguments:
        return arguments | {"sentences": [" ".join([arguments["word"], *itertools.islice(words, 10)])]}
    for name in arguments:
        if name in ("word", "word1", "word2", "a", "b", "c"):
            arguments[name] = next(words)
        elif name == "prefix":
            arguments[name] = next(words)[:2]
        elif name in ("words", "terms"):
            arguments[name] = list(itertools.islice(words, LIST_ITEMS))
        elif name == "pairs":
            arguments[name] = [(next(words), next(words)) for _ in range(LIST_ITEMS)]
    return arguments


def sample(ask: Callable[[dict[str, Any]], object], query: Query, words: Iterator[str]) -> list[float]:
    """Time the first call, and as many more as there is time for, in milliseconds."""
    times = timings(ask, [varied(query, words)])
    deadline = time.perf_counter() + SECONDS_EACH
    while len(times) <= FEWEST_ROUNDS or (len(times) <= MOST_ROUNDS and time.perf_counter() < deadline):
        times += timings(ask, [varied(query, words)])
    return times


def call(subject: Model | ModelSet, query: Query, arguments: dict[str, Any]) -> None:
    names = {public: name for name, public in query.http_names.items()}
    getattr(subject, query.name)(**{names.get(name, name): value for name, value in arguments.items()})


def target(query: Query, arguments: dict[str, Any]) -> str:
    return f"{query.path}?{urlencode(arguments, doseq=True)}"


def send(connection: HTTPConnection, query: Query, arguments: dict[str, Any]) -> None:
    if query.verb == "GET":
        connection.request("GET", target(query, arguments))
    else:
        connection.request("POST", query.path, json.dumps(arguments).encode(), {"Content-Type": "application/json"})
    response = connection.getresponse()
    body = response.read()
    assert response.status == 200, body


def command_for(query: Query, arguments: dict[str, Any], paths: list[Path]) -> list[object]:
    required = [field.alias for field in query.parameters.model_fields.values() if field.is_required()]
    given = [word for name in required for word in np.ravel(arguments[name])]
    models = [paths[0], paths[-1]] if query.across_models else paths[:1]
    return [*WORDCOMPANY, query.path.strip("/").replace("/", "-"), "--json", *models, "--", *given]


def seconds_for(command: list[object], runs: int = 2) -> float:
    """Return the time of the quickest run, since the first may compile a kernel."""
    run = partial(subprocess.run, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    return min(timings(run, [list(map(str, command))] * runs)) / 1000


def time_query(query: Query, models: ModelSet, paths: list[Path], url: str, words: Iterator[str]) -> list[float]:
    local = sample(partial(call, models if query.across_models else models[None], query), query, words)
    connection = HTTPConnection(url.removeprefix("http://"))
    remote = sample(partial(send, connection, query), query, words)
    connection.close()
    rate = float("nan")
    if query.verb == "GET" and "word" in query.example:
        rate = load(url, [target(query, varied(query, words)) for _ in range(5000)], seconds=1).per_second
    command = seconds_for(command_for(query, varied(query, words), paths))
    return [statistics.median(local[1:]), statistics.median(remote[1:]), remote[0], rate, command]


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.argument("other", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--only", multiple=True, metavar="ROUTE", help="For example /similar.")
def main(path: Path, other: Path | None, only: tuple[str, ...]) -> None:
    paths = [path, other] if other else [path]
    models = ModelSet({str(each): Model.load(each) for each in paths})
    first, last = models[None], models[str(paths[-1])]
    rows = np.random.default_rng(0).permutation(
        np.flatnonzero(first.default_space.lengths * first.vocabulary.totals)[:COMMON_WORDS]
    )
    shuffled = [first.index_to_key[row] for row in rows]
    command = [*WORDCOMPANY, "serve", *paths, "--no-access-log"]
    with serving(command) as (_, _, seconds):
        print(f"start-up, making the private copy if there is none: {seconds:.1f} s")
    imports = seconds_for([sys.executable, "-c", "import numpy, pydantic"], runs=5)
    with serving(command, env=os.environ | {"WORDCOMPANY_CACHE_MB": "0"}) as (url, _, seconds):
        print(f"start-up again: {seconds:.1f} s\nimporting numpy and pydantic: {imports:.2f} s\n{HEADING}")
        words = itertools.cycle(shuffled)
        shared = (word for word in words if word in last and last.default_space.lengths[last.vocabulary.row(word)])
        for query in QUERIES.values():
            if only and query.path not in only:
                continue
            local, remote, cold, rate, run = time_query(
                query, models, paths, url, shared if query.across_models else words
            )
            figures = f"{local:10.2f} {remote:9.2f} {cold:9.1f} {rate:9,.0f} {run:9.2f} {run / imports:9.1f}"
            print(f"{query.path:20} {figures.replace('nan', '   ')}", flush=True)


if __name__ == "__main__":
    main()
