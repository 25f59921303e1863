import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
import rdflib
from click.testing import CliRunner

from wordcompany import builder
from wordcompany.app.cli import main
from wordcompany.app.commands.derived import BY_COMMAND


def test_similar_prints_a_table_and_names_unknown_words(run):
    done = run("similar", "demo", "cats", "beveragge", "-k", 2, status=1)
    assert done.stdout.splitlines()[1].split()[:2] == ["cat", "dog"]
    assert "did you mean 'beverage'" in done.stderr


def test_word_lists_come_from_a_file_or_standard_input(run, write):
    listed = '\ufeffCats\r\n\r\n"beer"\r\n'
    for done in (
        run("content", "demo", "--json", input=listed),
        run("content", "demo", "--json", "-f", write("list", listed)),
    ):
        assert [item["result"]["word"] for item in json.loads(done.stdout)["results"]] == ["cat", "beer"]


def test_order_takes_pairs(run):
    assert run("order", "demo", "animal", "cat").stdout.splitlines()[1].split()[:2] == ["cat", "animal"]
    assert (
        run("order", "demo", "--csv", input="beverage;beer\n")
        .stdout.splitlines()[1]
        .startswith("beverage,beer,combined")
    )


def test_a_users_own_app_py_breaks_nothing(run, write, tmp_path, demo):
    write("app.py", "raise SystemExit('the wrong app')")
    assert json.loads(run("info", "demo", "--json").stdout)["words"] == len(demo)
    assert subprocess.run([sys.executable, "-c", "import wordcompany"], cwd=tmp_path).returncode == 0


def test_the_builder_runs_as_a_module_in_a_clone(write, tmp_path):
    command = [sys.executable, "-m", "builder", write("a.txt", "cats dogs " * 9), "-o", tmp_path / "m.npz"]
    clone = Path(__file__).parents[1]
    assert "18 tokens" in subprocess.run(command, cwd=clone, capture_output=True, text=True).stdout


def ask(*arguments, status=0, **options):
    """Runs a command in this process."""
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert done.exit_code == status, done.stderr
    return done


def words_in(value):
    if isinstance(value, dict | list):
        return [word for entry in (value.values() if isinstance(value, dict) else value) for word in words_in(entry)]
    return [value]


NEED_THE_TEXT = {"fields", "search", "frequency", "collocates", "keywords", "shifts", "shift"}


@pytest.fixture(scope="module")
def with_text(serving, tmp_path_factory):
    """The path of a model that has its whole text, and its service."""
    path = tmp_path_factory.mktemp("commands") / "text.npz"
    records = [
        {"text": "The old cat feared the civil war. " * (year % 7 + 3), "year": year} for year in range(1935, 1955)
    ]
    builder.build(records, path, examples="all", keep_fields="year")
    with serving(path) as service:
        yield path, service


@pytest.mark.parametrize("name", sorted(BY_COMMAND.keys() - {"similar", "content"}))
def test_each_route_has_a_command_that_gives_its_answer(name, http, request):
    model, http = request.getfixturevalue("with_text") if name in NEED_THE_TEXT else ("demo", http)
    query, command = BY_COMMAND[name], main.get_command(None, name)
    positional = {each.name for each in command.params if isinstance(each, click.Argument)}
    arguments = [name, model, *([model] if "model2" in positional else [])]
    for parameter, field in query.parameters.model_fields.items():
        if (value := query.example.get(field.alias)) is not None:
            flag = next(each.opts[0] for each in command.params if each.name == parameter)
            arguments += words_in(value) if parameter in positional else [flag, *words_in(value)]
    sent = {"params" if query.verb == "GET" else "json": query.example}
    assert json.loads(ask(*arguments, "--json").stdout) == http.request(query.verb, query.path, **sent).json()
    table = http.request(query.verb, query.path, headers={"Accept": "text/csv"}, **sent)
    assert ask(*arguments, "--csv").stdout_bytes == table.content
    assert ask(*arguments).output


def test_similar_adds_and_subtracts_words(demo):
    answer = json.loads(ask("similar", "demo", "king", "woman", "--minus", "man", "--json").stdout)
    assert answer == demo.most_similar(["king", "woman"], ["man"]).model_dump()
    assert "cat + dog" in ask("similar", "demo", "cat", "dog", "--sum").stdout


def test_a_bad_question_gets_one_line():
    assert "did you mean 'beverage'" in ask("hypernyms", "demo", "beveragge", status=1).stderr
    assert ask("hypernyms", "demo", "cat", "-k", 0, status=1).stderr.startswith("Error: k: ")
    assert "choose one format" in ask("hypernyms", "demo", "cat", "--csv", "--json", status=2).stderr
    assert "holds no words" in ask("similar", "demo", input="\n", status=1).stderr


def test_a_batch_has_the_same_columns_when_every_item_fails():
    headings = [
        ask("similar", "demo", word, "--csv", status=status).stdout.split()[0]
        for word, status in (("cat", 0), ("qqqq", 1))
    ]
    assert headings[0] == headings[1]
    assert headings[0].startswith("word,other_readings,space,measure,order,neighbour_word,score,frequency,error")


def test_two_models_of_one_name_stay_apart(build, tmp_path):
    for folder, text in (("old", "a b c"), ("new", "a x y")):
        (tmp_path / folder).mkdir()
        shutil.copy(build(text).path, tmp_path / folder / "model.npz")
    paths = [tmp_path / folder / "model.npz" for folder in ("old", "new")]
    usages = json.loads(ask("compare", *paths, "b", "--json").stdout)["usages"]
    assert [(usage["model"], usage["frequency"]) for usage in usages] == [(str(paths[0]), 1), (str(paths[1]), 0)]


def test_lines_are_quoted_with_their_source(build):
    text = 'year,text\n1901,"The \x1b[2Jold cat sat."\n'
    path = build(text, name="diary.csv", examples="all", keep_fields="year").path
    assert ask("examples", path, "cat").stdout == "The \ufffd[2Jold [cat] sat. (diary.csv:1, 1901)\n"
    [line] = csv.DictReader(ask("examples", path, "cat", "--context", "sat", "--csv").stdout.splitlines())
    assert [line[name] for name in ("right", "partner", "file", "record", "year")] == [
        " sat.",
        "sat",
        "diary.csv",
        "1",
        "1901",
    ]


def test_a_folder_becomes_a_taxonomy_and_a_list_of_synonyms(build):
    text = "Doctors treat heart failure (HF). Acute heart failure is a disease. We study HF and other diseases.\n"
    path = build(text * 9 + "The patient has heart failure.", defaults=True, min_count=1).path
    graph = rdflib.Graph().parse(data=ask("taxonomy", path, "--skos").stdout, format="turtle")
    label = {concept: text.lower() for concept, text in graph.subject_objects(rdflib.SKOS.prefLabel)}
    links = {(label[low], label[high]) for low, high in graph.subject_objects(rdflib.SKOS.broader)}
    assert ("heart failure", "failure") in links
    assert {"heart failure", "HF"} in [
        set(line.split(", ")) for line in ask("terms", path, "--solr").stdout.splitlines()
    ]

    done = ask("taxonomy", path, "-", "--csv", input="Disease\ndiseases\nqqqq\n")
    lines = csv.DictReader(done.stdout.splitlines())
    assert {line["term"]: line["status"] for line in lines} == {
        "Disease": "unlinked",
        "diseases": "merged",
        "qqqq": "unknown",
    }
    assert "qqqq" in done.stderr
