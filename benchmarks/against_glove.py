"""A whole build beside GloVe's vocab_count and cooccur, on the same tokenised text."""

import statistics
import subprocess
import tempfile
from pathlib import Path

import click
from measuring import Run, build, tokenised_lines, watch

SAME_WORK = (
    "--tokens whitespace --window 5 --min-count 5 --contexts all --lemmas none --stopwords none "
    "--reduce none --no-patterns --phrases none"
)


def glove(programs: Path, text: Path) -> Run:
    vocabulary, runs = text.with_name("vocabulary"), []
    counting = ["-vocab-file", vocabulary, "-window-size", 5, "-distance-weighting", 0, "-memory", 4]
    for program, options, output in (
        ("vocab_count", ["-min-count", 5], vocabulary),
        ("cooccur", counting, text.with_name("pairs")),
    ):
        with text.open("rb") as source, output.open("wb") as sink:
            streams = {"stdin": source, "stdout": sink, "stderr": subprocess.DEVNULL, "cwd": text.parent}
            runs.append(watch([programs.resolve() / program, *options], **streams))
    text.with_name("pairs").unlink()
    return Run(sum(run.seconds for run in runs), max(run.peak_gb for run in runs))


@click.command(help=__doc__)
@click.argument("glove_programs", type=click.Path(exists=True, path_type=Path))
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--rounds", default=3, help="The two take turns, and the medians are compared.")
def main(glove_programs: Path, corpora: tuple[Path, ...], rounds: int) -> None:
    for corpus in corpora:
        with tempfile.TemporaryDirectory() as folder:
            text, model = Path(folder, "tokens.txt"), Path(folder, "model.npz")
            with text.open("w", encoding="utf-8") as file:
                file.writelines(" ".join(words) + "\n" for words in tokenised_lines(corpus))
            build(text, model, *SAME_WORK.split())  # compiles the kernels if need be
            runs = [(glove(glove_programs, text), build(text, model, *SAME_WORK.split())) for _ in range(rounds)]
        medians = []
        for name, program_runs in zip(("GloVe", "wordcompany"), zip(*runs, strict=True), strict=True):
            medians.append(statistics.median(run.seconds for run in program_runs))
            seconds = ", ".join(f"{run.seconds:.1f}" for run in program_runs)
            print(f"{corpus.name}: {name} {seconds} s, peak {max(run.peak_gb for run in program_runs):.2f} GB")
        print(f"{corpus.name}: {medians[0] / medians[1]:.1f}x faster")


if __name__ == "__main__":
    main()
