"""A selection must give what a model of those documents alone gives."""

import numpy as np
import pytest

from wordcompany import Client, Model, builder
from wordcompany.errors import InvalidQueryError, UnknownWordError

NOUNS = ["cat", "dog", "horse", "river", "stone", "bread", "garden", "window", "market", "doctor"]
PARTIES = ["Whig", "Tory", "NA"]
EARLY = ["year<1910"]


def records(count):
    random = np.random.default_rng(0)
    for number in range(count):
        words = [*NOUNS, "the", "of", "and", "black hole", "animals such as cats", ",", ".", "\n"]
        text = " ".join(random.choice(words + ["radio"] * (number >= 10), 150))
        yield {"text": text, "year": 1900 + number, "party": PARTIES[number % 3]}


@pytest.fixture(scope="module")
def model_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subcorpus")
    (terms := folder / "terms.txt").write_text("black hole\n")

    def model_of(count, **options):
        path = folder / f"{len(list(folder.iterdir()))}.npz"
        usual = {"examples": "all", "keep_fields": "year,party", "reduce": "none", "phrases": str(terms)}
        builder.build(records(count), path, **usual | {"min_count": 1, "tagger": "none"} | options)
        return Model.load(path)

    return model_of


@pytest.fixture(scope="module")
def model(model_of):
    return model_of(15)


def by_context(answer, *names):
    return {(each.context, name): getattr(each, name) for each in answer.contexts for name in names}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"window": 1, "gaps": "keep", "boundary": "sentence", "targets": "content", "weighting": "npmi"},
        {"window": 8, "boundary": "file", "marginals": "tokens", "weighting": "pmi"},
    ],
)
def test_counts_and_content_are_those_of_a_model_of_the_selection(model_of, options):
    whole, alone = model_of(15, **options), model_of(10, **options)
    for word in ["cat", "black hole", "river stone", *["the"] * ("targets" not in options)]:
        ours, theirs = whole.content(word, 100, where=EARLY), alone.content(word, 100)
        scores = ("frequency", "self_information", "kl_divergence", "kl_excess", "total")
        assert ours.model_dump(include=scores) == pytest.approx(theirs.model_dump(include=scores), abs=1e-4)
        assert by_context(ours, "count", "contribution") == pytest.approx(by_context(theirs, "count", "contribution"))
    assert whole.content("cat", where=EARLY).percentile == alone.content("cat").percentile
    ours, theirs = whole.get_vector("black hole", where=EARLY), alone.get_vector("black hole")
    assert by_context(ours, "count", "weight") == pytest.approx(by_context(theirs, "count", "weight"), abs=1e-5)
    for words in (["cat"], ["cat", "dog"]):
        ours, theirs = whole.most_similar(words, topn=99, where=EARLY), alone.most_similar(words, topn=99)
        assert dict(ours) == pytest.approx(dict(theirs), abs=1e-5)

    # A query with everything selected reads the model's own counts, so the recount is asked for directly.
    everything = whole._subcorpus_of(np.ones(15, np.bool_))
    assert (everything.counts(np.arange(len(whole))).to_scipy() != whole.counts.to_scipy()).nnz == 0
    assert everything.context_totals.tolist() == whole.context_totals.tolist()
    assert everything.frequencies.tolist() == whole.vocabulary.frequencies.tolist()
    assert whole.content("cat", where="year>0") == whole.content("cat")


def test_words_that_are_no_context_keep_their_places(model_of):
    whole = model_of(15, contexts=4, max_words=8)
    everything = whole._subcorpus_of(np.ones(15, np.bool_))
    assert (everything.counts(np.arange(len(whole))).to_scipy() != whole.counts.to_scipy()).nnz == 0
    assert everything.context_totals.tolist() == whole.context_totals.tolist()


@pytest.mark.parametrize("asked", [{}, {"context": "dog"}, {"hypernym": "animal"}, {"relation": "and/or"}])
def test_examples_are_the_lines_of_the_selected_documents(model, asked):
    everywhere = model.examples("cat", 10_000, **asked).examples
    expected = sorted(repr(line) for line in everywhere if line.source.fields["party"] == "Whig")
    found = model.examples("cat", 10_000, where="party=Whig", **asked)
    assert 0 < found.count == found.total == len(expected) < len(everywhere)
    assert sorted(map(repr, found.examples)) == expected


def test_terms_are_counted_within_the_selection(model):
    terms = {each.word: each for each in model.terms(where=EARLY).results}
    assert "radio" not in terms
    assert "radio" in {each.word for each in model.terms().results}
    content = model.content("black hole", where=EARLY)
    assert (terms["black hole"].frequency, terms["black hole"].kl_divergence) == (
        content.frequency,
        content.kl_divergence,
    )


def test_a_word_that_the_selection_lacks_fails_its_own_item(model):
    for batch in (model.content_batch, model.most_similar_batch):
        lacking, found = batch(["radio", "cat"], where=EARLY).results
        assert (lacking.error.detail, found.error) == ("'radio' is not used in the selected documents", None)
    with pytest.raises(UnknownWordError):
        model.get_vector("radio", where=EARLY)


def test_fields_add_up_to_the_corpus(model):
    fields = {each.name: each for each in model.fields().fields}
    assert [(each.value, each.documents) for each in fields["party"].values] == [("Tory", 5), ("Whig", 5), (None, 5)]
    assert (fields["year"].type, list(fields)) == ("number", ["year", "party", "file", "folder"])
    for field in fields.values():
        assert sum(each.tokens for each in field.values) == model.file.metadata.corpus.tokens


def test_the_sides_of_a_contrast_share_no_document(model):
    def sides(where, against):
        return [np.flatnonzero(side).tolist() for side in model._documents().contrast(where, against)]

    assert sides(["year/10=1910"], []) == [list(range(10, 15)), list(range(10))]
    assert sides(["party=", "year<1906"], ["year<1906"]) == [[2, 5], [0, 1, 3, 4]]
    with pytest.raises(InvalidQueryError, match="none is left"):
        sides(["year>0"], [])


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (["genre=news"], "no field 'genre': choose one of year, party, file, folder"),
        (["party"], "not a condition"),
        (["party=Green"], "it has Tory, Whig and a missing value"),
        (["party=Whig", "year=1901"], "conditions before it, year has 1900, 1903, 1906, 1909, 1912"),
    ],
)
def test_a_bad_selection_lists_the_choices(model, where, message):
    with pytest.raises(InvalidQueryError, match=message):
        model.content("cat", where=where)


def test_what_a_model_cannot_recount_is_explained(demo, model_of):
    with pytest.raises(InvalidQueryError, match="--examples all"):
        demo.content("cat", where=EARLY)
    with pytest.raises(InvalidQueryError, match="with `where`, use sparse"):
        model_of(15, reduce="svd", dimensions=2).most_similar("cat", space="svd", where=EARLY)


def test_conditions_repeat_over_http_and_in_the_shell(model, serve, run):
    where, path = ["year<1910", "party=Whig|Tory"], model.file.name
    expected = model.examples("cat", where=where)
    with Client(str(serve(path).base_url)) as client:
        assert client.examples("cat", where=where) == expected
        assert client.fields() == model.fields()
    printed = run("examples", path, "cat", "--where", where[0], "--where", where[1], "--json").stdout
    assert type(expected).model_validate_json(printed) == expected


def test_dependency_contexts_have_lines_in_a_selection_but_no_counts(build, write):
    sentence = "1\tcats\tcat\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\t{0}\t{0}\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    files = (
        write("a.conllu", sentence.format("sleep") * 2),
        write("b.conllu", sentence.format("eat") + sentence.format("sleep")),
    )
    parsed = build(*files, context_type="dependency", examples="all")
    context = parsed.get_vector("cats").contexts
    commonest = max(context, key=lambda each: each.count).context
    assert parsed.examples("cats", context=commonest, where="file=a.conllu").total == 2
    assert {each.kl_divergence for each in parsed.terms(where="file=a.conllu").results} == {None}
    with pytest.raises(InvalidQueryError, match="dependency contexts cannot be counted again"):
        parsed.content("cats", where="file=a.conllu")
