"""The tagger's accuracy on the test parts of treebanks, and its speed beside spaCy's small English tagger.

TREEBANKS holds files named like en_ewt-test.conllu.xz, and TEXT is a plain English file of 50 MB or more.
Accuracy is over all 17 universal tags, with participles counted as verbs.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import numpy as np
import spacy
from threadpoolctl import threadpool_limits

from wordcompany.builder.read.sources import find_sources
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.tagger import Tagger, load_tagger
from wordcompany.builder.words.tagger.lessons import Lesson, as_given, as_tokenised
from wordcompany.builder.words.tagger.sentences import Sentence, read_tagged
from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.text.string_table import pack_strings, unpack_strings
from wordcompany.text.tokeniser import FIRST_TOKEN, tokenise
from wordcompany.text.word_classes import WordClass

SPACY_MODELS = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
CHUNK_BYTES, CHUNKS, SPACY_BYTES = 4 << 20, 10, 200_000


def accuracy(predicted: Array, lesson: Lesson) -> str:
    predicted, right = (
        np.where(each == WordClass.PARTICIPLE, WordClass.VERB, each) for each in (predicted, lesson.classes)
    )
    return f"{(predicted == right)[right != WordClass.NONE].mean():.2%}"


def spacy_classes(model: str, sentences: list[Sentence]) -> Array:
    """With its parser, which some of its tags depend on, and on the treebank's tokens."""
    pipeline = spacy.load(model, exclude=["ner", "lemmatizer"])
    documents = (
        spacy.tokens.Doc(pipeline.vocab, [word.form for word in each], [word.written[-1:] == " " for word in each])
        for each in sentences
    )
    tags = (tag for document in pipeline.pipe(documents) for tag in (*(token.pos_ for token in document), "NONE"))
    return np.array([WordClass.__members__.get(tag, WordClass.NONE) for tag in tags])


def report_accuracy(path: Path, tagger: Tagger) -> None:
    language, settings = tagger.language, CountSettings()
    sentences = list(read_tagged(find_sources([str(path)], settings, Job()), settings, Job()))
    given, ours = as_given(sentences), as_tokenised(sentences, language)
    lower_case = pack_strings(each.lower() for each in unpack_strings(given.types))
    cells = [
        accuracy(tagger.tag(given.ids, given.types), given),
        accuracy(tagger.tag(ours.ids, ours.types), ours),
        accuracy(tagger.tag(given.ids, lower_case), given),
        accuracy(spacy_classes(SPACY_MODELS[language], sentences), given) if language in SPACY_MODELS else "",
    ]
    print(f"| {path.name} | {' | '.join(cells)} |")


def report_speed(text: Path, tagger: Tagger) -> None:
    with text.open("rb") as file:
        texts = [file.read(CHUNK_BYTES) + file.readline() for _ in range(CHUNKS)]
    chunks = [tokenise(each, CountSettings()) for each in texts if each] * 4
    tokens = sum(np.count_nonzero(chunk.ids >= FIRST_TOKEN) for chunk in chunks)
    tagger.tag(chunks[0].ids, chunks[0].types)
    rates = {}
    for cores in (1, 2):
        started = time.perf_counter()
        with ThreadPoolExecutor(cores) as threads:
            list(threads.map(lambda chunk: tagger.tag(chunk.ids, chunk.types), chunks))
        rates[cores] = tokens / (time.perf_counter() - started)

    pipeline = spacy.load(SPACY_MODELS["en"], enable=["tok2vec", "tagger"])
    documents = [pipeline.make_doc(line) for line in texts[0][:SPACY_BYTES].decode(errors="ignore").splitlines()]
    started = time.perf_counter()
    spacy_rate = sum(map(len, pipeline.pipe(documents, batch_size=64))) / (time.perf_counter() - started)
    print(f"\nTokens a second, tokenising apart: {rates[2]:,.0f} on two cores and {rates[1]:,.0f} on one.")
    print(f"spaCy on one core: {spacy_rate:,.0f}, so ours is {rates[1] / spacy_rate:,.0f} times as fast.")


@click.command(help=__doc__)
@click.argument("treebanks", type=click.Path(exists=True, path_type=Path))
@click.argument("text", type=click.Path(exists=True, path_type=Path))
def main(treebanks: Path, text: Path) -> None:
    print("| Treebank | Its own tokens | Our tokens | Lower case | spaCy |\n|---|---|---|---|---|")
    with threadpool_limits(1):
        for path in sorted(treebanks.glob("*-test.conllu*")):
            report_accuracy(path, load_tagger("auto", path.name[:2]))
        report_speed(text, load_tagger("auto", "en"))


if __name__ == "__main__":
    main()
