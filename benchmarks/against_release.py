"""The default build beside that of another checkout, such as a release, on the same corpus in the same run."""

import statistics
import sys
import tempfile
from pathlib import Path

import click
from measuring import Run, text_files, watch

from wordcompany import Model

HERE = Path(__file__).parents[1]
WARM_UP_CHARACTERS = 2_000_000


def build_with(checkout: Path, corpus: Path, model: Path) -> Run:
    model.unlink(missing_ok=True)
    return watch([sys.executable, "-m", "builder", corpus.resolve(), "-o", model, "--quiet"], cwd=checkout)


@click.command(help=__doc__)
@click.argument("release", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--rounds", default=1, help="The two take turns, and the medians are compared.")
def main(release: Path, corpus: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        sample, models = Path(folder, "sample.txt"), {release: Path(folder, "a.npz"), HERE: Path(folder, "b.npz")}
        with text_files(corpus)[0].open(encoding="utf-8") as file:
            sample.write_text(file.read(WARM_UP_CHARACTERS), encoding="utf-8")
        for checkout, model in models.items():
            build_with(checkout, sample, model)  # compiles the kernels if need be
        runs = [[build_with(checkout, corpus, model) for checkout, model in models.items()] for _ in range(rounds)]
        times, sizes = [], []
        for name, version_runs, model in zip(
            ("release", "this"), zip(*runs, strict=True), models.values(), strict=True
        ):
            times.append(statistics.median(run.seconds for run in version_runs))
            sizes.append(model.stat().st_size / 1e6)
            peak, rows = max(run.peak_gb for run in version_runs), len(Model.load(model))
            print(f"{name}: {times[-1]:.1f} s, peak {peak:.2f} GB, {rows:,} rows, {sizes[-1]:.0f} MB")
    print(f"This build takes {times[1] / times[0]:.0%} of the time, and {sizes[1] / sizes[0]:.0%} of the space.")


if __name__ == "__main__":
    main()
