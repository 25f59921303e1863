"""Search, grouped frequencies and keywords beside quanteda, in CPU time, with the text loaded on both sides.

TABLE is a CSV file with a column `text`. CONDITION, such as party=Whig, gives the field to group by and the side to
find keywords for. quanteda has its tokens in lower case and its matrix ready, and gives no intervals. What either side
does only once is reported apart. FOLDER keeps the model and the tokens for the next run.
"""

import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
from measuring import build

from wordcompany import Model, limits

WORDS = ("war", "government", "river", "liberty", "railroad")
PHRASES = ("united states", "civil war", "in order to")
COMMONEST = "the"  # its lines are too many to list, so it is only counted
ROUNDS = 3
type Figures = dict[str, list[float]]


def cpu_ms(call: Callable[[], object]) -> float:
    started = time.process_time()
    call()
    return 1000 * (time.process_time() - started)


def every_line(model: Model, pattern: str) -> None:
    for offset in range(0, model.search(pattern, topn=1).total, limits.MAX_RESULTS):
        model.search(pattern, topn=limits.MAX_RESULTS, offset=offset)


def measure_ours(path: Path, condition: str, field: str) -> Figures:
    figures: Figures = defaultdict(list)
    model = Model.load(path)

    def report(name: str, call: Callable[[], object]) -> None:
        figures[f"first {name}"].append(cpu_ms(call))
        figures[name].append(statistics.median(cpu_ms(call) for _ in range(ROUNDS)))

    for query in (*WORDS, *PHRASES):
        pattern = " ".join(f'"{word}"' for word in query.split())  # spellings, as quanteda matches them
        report("search", partial(model.search, pattern))
        kind = "word" if query in WORDS else "phrase"
        report(f"frequency of a {kind}", partial(model.frequency, pattern, by=field))
        figures["every line"].append(cpu_ms(partial(every_line, model, pattern)))
        figures["hits"].append(model.frequency(pattern).count)
    report("frequency of the commonest word", partial(model.frequency, f'"{COMMONEST}"', by=field))
    report("keywords", partial(model.keywords, where=[condition]))
    return figures


def measure_quanteda(rscript: str, table: Path, tokens: Path, field: str, value: str) -> Figures:
    command = [rscript, Path(__file__).with_suffix(".R"), table, tokens, field, value, COMMONEST, *WORDS, *PHRASES]
    figures: Figures = defaultdict(list)
    for line in subprocess.check_output(list(map(str, command)), text=True).splitlines():
        name, figure = line.split("\t")
        figures[name].append(float(figure))
    return figures


@click.command(help=__doc__)
@click.argument("table", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("condition")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rscript", default="Rscript", help="The Rscript that has quanteda.")
def main(table: Path, condition: str, folder: Path, rscript: str) -> None:
    field, value = condition.split("=")
    path, tokens = folder / f"{table.stem}.npz", folder / f"{table.stem}.rds"
    if not path.exists():
        build(table, path, "--keep-fields", field, "--examples", "all", "--reduce", "none", "--no-patterns")
    ours, peer = measure_ours(path, condition, field), measure_quanteda(rscript, table, tokens, field, value)
    peer["every line"], peer["keywords"] = peer["search"], [statistics.median(peer["keywords"])]

    for query, our_hits, peer_hits in zip((*WORDS, *PHRASES), ours["hits"], peer["hits"], strict=True):
        print(f"{query}: quanteda finds {peer_hits:,.0f}, we find {our_hits:,}")
    for name in ("search", "every line", *(name for name in peer if name.startswith("frequency")), "keywords"):
        ratios = [theirs / own for own, theirs in zip(ours[name], peer[name], strict=True)]
        print(
            f"{name}: quanteda {statistics.median(peer[name]):.1f} ms, ours {statistics.median(ours[name]):.2f} ms: "
            f"median {statistics.median(ratios):.1f}x, worst {min(ratios):.1f}x"
        )
    for side, figures in (("quanteda", peer), ("ours", ours)):
        firsts = (f"{name} {times[0]:,.0f} ms" for name, times in figures.items() if name.startswith("first"))
        print(f"Once, {side}: {', '.join(firsts)}")


if __name__ == "__main__":
    main()
