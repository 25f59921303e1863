"""How many of WordNet's nouns of several words get a row: python benchmarks/term_coverage.py CORPUS WORDNET MODEL

MODEL is the corpus's default model. A second build, given the nouns as a list, counts them in any case or number.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from wordcompany import Model, builder

LEAST_USES = 50

corpus, wordnet, model = sys.argv[1], Path(sys.argv[2]), Model.load(sys.argv[3])
entries = (line.split()[0] for line in (wordnet / "index.noun").read_text().splitlines() if not line.startswith(" "))
nouns = [entry.replace("_", " ") for entry in entries if 1 <= entry.count("_") < 6]
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "nouns.txt").write_text("\n".join(nouns))
    options = {"phrases": Path(folder, "nouns.txt"), "contexts": 1, "patterns": False, "reduce": "none"}
    builder.build(corpus, Path(folder, "listed.npz"), min_count=LEAST_USES, **options)
    listed = Model.load(Path(folder, "listed.npz")).vocabulary
    common = {row: noun for noun in nouns if (row := listed.find(noun)) >= 0 and listed.is_term[row]}
coverage = np.mean([model.vocabulary.find(noun) >= 0 for noun in common.values()])
print(f"{coverage:.1%} of the {len(common):,} nouns that occur {LEAST_USES} times have a row")

is_term = model.vocabulary.is_term
pairs = np.diff(model.counts.indptr)
print(f"{is_term.sum():,} terms add {pairs[is_term].sum() / pairs[~is_term].sum():.1%} to the pairs")
