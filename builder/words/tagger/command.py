"""`wordcompany train-tagger`."""

from collections.abc import Sequence
from pathlib import Path

import click

from wordcompany.builder.read.inputs.formats import TAGGED
from wordcompany.builder.read.sources import find_sources
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.tagger import is_tagger_file, sentences
from wordcompany.builder.words.tagger.sentences import Sentence
from wordcompany.builder.words.tagger.training import train
from wordcompany.console import say, warn
from wordcompany.errors import InputError, SettingsError
from wordcompany.settings import Settings
from wordcompany.text.word_classes import WordClass

_MOST_UNTAGGED = 0.3  # input with a greater share of untagged words is refused; a judgement, not tuned


@click.command("train-tagger")
@click.argument("inputs", nargs=-1, required=True)
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), metavar="FILE", help="Where to write.")
@click.option("--language", default="en", show_default=True, metavar="CODE", help="The language of the input.")
@click.option("--annotate", metavar="spacy:MODEL", help="Learn from this model's tags on inputs that are raw text.")
@click.option(
    "--words",
    type=click.IntRange(min=1),
    default=1_000_000,
    show_default=True,
    help="Of a longer input, take an even sample of this many words.",
)
@click.option("--format", help="As in build.")
@click.option("--columns", help="As in build.")
@click.option("--text-field", help="As in build.")
@click.option("--encoding", help="As in build.")
@click.option("--quiet", "-q", is_flag=True, help="Show no progress.")
def train_tagger(inputs: tuple[str, ...], output: Path, words: int, quiet: bool, **options: str | None) -> None:
    """Make a tagger for --tagger, from tagged files or from text that spaCy tags."""
    settings = Settings.choose(**{name: value for name, value in options.items() if value is not None})
    if output.exists() and not is_tagger_file(output):
        raise SettingsError(f"the output {output} exists and is not a tagger: choose another name")
    job = Job(show_progress=not quiet)
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        tagged, guessed = _read(inputs, words, settings, job)
        train(tagged, guessed, settings.language).save(output.resolve())
    except OSError as error:
        raise SettingsError(f"cannot write {output}: {error.strerror}") from None
    say(
        f"Trained {output} ({output.stat().st_size / 1e6:.1f} MB) for --language "
        f"{settings.language} on {sum(map(len, [*tagged, *guessed])):,} tokens."
    )
    for note in job.notes:
        warn(f"Note: {note}")


def _read(inputs: Sequence[str], words: int, settings: Settings, job: Job) -> tuple[list[Sentence], list[Sentence]]:
    """Return the sentences that came with tags, and those that spaCy tagged."""
    tagged: list[Sentence] = []
    lines: list[str] = []
    without_spacy = settings.model_copy(update={"annotate": None})
    for location in inputs:
        sources = find_sources([location], without_spacy, job)
        with_tags = sentences.read_tagged([source for source in sources if source.format in TAGGED], without_spacy, job)
        tagged += sentences.even_sample(with_tags, sentences.text_of, words)
        raw = [source for source in sources if source.format not in TAGGED]
        if raw and not settings.spacy_model:
            raise InputError(f"{location} has no tags to learn from: give a treebank, or add --annotate spacy:MODEL")
        lines += sentences.sample_lines(raw, words, settings, job)
    guessed = sentences.guess(lines, settings.spacy_model, job) if settings.spacy_model else []
    if not tagged and not guessed:
        raise InputError(f"the input has no tagged words, and no prose in --language {settings.language}")
    for examples, cause in (
        (tagged, "the input's tags are of no known set"),
        (guessed, "that spaCy model gives no tags"),
    ):
        classes = [word.word_class for sentence in examples for word in sentence]
        if classes.count(WordClass.NONE) > _MOST_UNTAGGED * len(classes):
            raise InputError(f"there is nothing to learn from: {cause}")
    return tagged, guessed
