"""How often the intervals of /frequency hold a word's true rate, beside Poisson's.

Groups of documents are drawn from a model with replacement, so the true rate is that of the whole model.
"""

import click
import numpy as np
from scipy.stats import poisson

from wordcompany import Model
from wordcompany.documents.rates import rate_intervals

WORDS, FEWEST_USES = 1_000, 20
DESIGNS = ((1, 100), (1, 20), (1, 5), (2, 100), (20, 10), (100, 2), (200, 1))


@click.command(help=__doc__)
@click.argument("path", metavar="MODEL.npz")
def main(path: str) -> None:
    model, random = Model.load(path), np.random.default_rng(1)
    documents, vocabulary = model._documents(), model.vocabulary
    assert model._text
    rows = random.choice(np.flatnonzero((vocabulary.frequencies >= FEWEST_USES) & ~vocabulary.is_term), WORDS)
    places = (model._text.uses(row).all() for row in rows)
    words = [np.bincount(documents.of_places(each), minlength=documents.count) for each in places]
    for groups, size in DESIGNS:
        of_document, ours, plain = np.arange(groups * size) // size, [], []
        for counts in words:
            drawn = random.choice(np.flatnonzero(documents.tokens), groups * size)
            rate, sizes = counts.sum() / documents.tokens.sum(), documents.tokens[drawn]
            low, high = rate_intervals(counts[drawn], sizes, of_document)
            ours.append((low <= rate) & (rate <= high))
            found, expected = np.bincount(of_document, counts[drawn]), rate * np.bincount(of_document, sizes)
            plain.append(np.minimum(poisson.cdf(found, expected), poisson.sf(found - 1, expected)) >= 0.025)
        print(f"{groups} groups of {size} documents: ours {np.mean(ours):.0%}, Poisson's {np.mean(plain):.0%}")


if __name__ == "__main__":
    main()
