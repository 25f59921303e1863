import pickle
import subprocess
import sys

import numpy as np
import pytest

from wordcompany import Client, InvalidQueryError, UnknownWordError, limits
from wordcompany.declaration import QUERIES


@pytest.fixture
def client(http):
    with Client(str(http.base_url)) as client:
        yield client


def test_the_client_has_every_query():
    assert [name for name in QUERIES if not hasattr(Client, name)] == []


@pytest.mark.parametrize(("args", "kwargs"), [((), {}), ("abcd", {}), ("a", {"word": "b"}), ("a", {"k": 1})])
def test_a_malformed_call_is_a_type_error(args, kwargs):
    with pytest.raises(TypeError):
        Client().content(*args, **kwargs)


def test_the_client_is_a_collection_of_words_as_the_model_is(serve, build, topical_text):
    sparse, dense = build("a b c\nb c d\nalone\n"), build(topical_text(), reduce="svd", dimensions=8)
    http = serve(sparse.path, dense.path)
    for model in (sparse, dense):
        with Client(str(http.base_url), model=model.path.stem) as client:
            assert (list(client), client.key_to_index) == (list(model), model.key_to_index)
            for word in ("a", "A", "alone", "t0w0", "", "x" * 300):
                assert (word in client) == (word in model)
            for words in (model.index_to_key[0], model.index_to_key[:3], []):
                np.testing.assert_array_equal(client[words], model[words], strict=True)
            with pytest.raises(UnknownWordError):
                client["unheard"]
    with Client(str(http.base_url), model="other") as client, pytest.raises(InvalidQueryError, match="other"):
        "a" in client  # noqa: B015


def test_the_client_gives_the_data_frame_that_the_model_does(client, demo):
    pairs = [("cat", "dog"), ("cat", "qqqq")]
    assert client.similarity_batch(pairs).to_pandas().equals(demo.similarity_batch(pairs).to_pandas())


def test_long_lists_come_in_pages_and_go_in_parts(client, demo):
    assert len(demo) > limits.MAX_RESULTS
    assert list(client) == list(demo)
    words = demo.index_to_key[:600]
    assert client.content_batch(iter(words), top=1) == demo.content_batch(words, top=1)


def test_a_client_is_pickled_without_its_connections(client):
    answer = client.content("cat")
    with pickle.loads(pickle.dumps(client)) as copy:
        assert copy.content("cat") == answer


def test_forked_processes_get_their_own_answers_and_load_no_numba(http):
    script = f"""
import multiprocessing, sys
from wordcompany import Client
client = Client("{http.base_url}", timeout=10)
words = [entry.word for entry in client.words().words]
def ask(word):
    return client.content(word).word
with multiprocessing.get_context("fork").Pool(4) as pool:
    assert pool.map(ask, words, 1) == words
assert not {{"numba", "llvmlite", "scipy"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_token_may_have_any_letters_and_end_as_its_file_did(serve, build):
    http = serve(build("private words").path, WORDCOMPANY_TOKEN="clé\n")
    with Client(str(http.base_url), token="clé\n") as client:
        assert len(client) == 2
