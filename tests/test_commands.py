import json
import subprocess
import sys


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


def test_a_users_own_app_py_breaks_nothing(run, write, tmp_path):
    write("app.py", "raise SystemExit('the wrong app')")
    assert json.loads(run("info", "demo", "--json").stdout)["words"] == 20_000
    assert subprocess.run([sys.executable, "-c", "import wordcompany"], cwd=tmp_path).returncode == 0


def test_the_builder_runs_as_a_module(write, tmp_path):
    command = [
        sys.executable,
        "-m",
        "builder",
        write("a.txt", "cats dogs " * 9),
        "-o",
        "m.npz",
        "--reduce",
        "none",
        "--no-patterns",
    ]
    assert "18 tokens" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
