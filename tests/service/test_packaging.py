import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pytest

REPOSITORY = Path(__file__).parents[2]
OLD_MODEL = REPOSITORY / "tests/formats/version1.npz"
USERS_FILES = {"app/__init__.py": "", "app/config.py": "OWNER = 'user'\n", "builder.py": "OWNER = 'user'\n"}


def output(*command, cwd, status=0, **variables):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "clone"
    for folder in ("wordcompany", "builder", "app", "docker"):
        shutil.copytree(REPOSITORY / folder, clone / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in filter(Path.is_file, REPOSITORY.iterdir()):
        if file.name != ".git":
            shutil.copy(file, clone)
    return clone


def commit(clone):
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "core.compression=0"
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        output(*git, *step, cwd=clone)


@pytest.mark.parametrize("way", ["wheel", "git URL", "editable"])
def test_an_install_leaves_a_users_app_and_builder_alone(clone, tmp_path, write, way, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # a checkout named there would hide the install
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    python, packages = home / "bin/python", Path(sysconfig.get_path("purelib", vars={"base": home}))
    write(packages / "dependencies.pth", str(Path(np.__file__).parents[1]))
    for name, text in USERS_FILES.items():
        write(packages / name, text)
        write(f"project/{name}", text)
    if way == "git URL":
        commit(clone)
    # pip installs a folder by way of its wheel.
    source = {"wheel": [clone], "git URL": [f"git+{clone.as_uri()}"], "editable": ["--editable", clone]}[way]
    pip = python, "-m", "pip", "--disable-pip-version-check"
    output(*pip, "install", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile", *source, cwd=tmp_path)

    script = """
import app.config, builder, pathlib, wordcompany.app.cli, wordcompany.builder.demo
assert app.config.OWNER == builder.OWNER == "user"
assert wordcompany.builder.demo.PACKED.exists()
print(pathlib.Path(wordcompany.app.__file__).parent)
"""
    installed = Path(output(python, "-c", script, cwd=tmp_path / "project").strip())
    assert installed.is_relative_to(clone if way == "editable" else packages)
    for ours, theirs in (("app", installed), ("builder", installed.with_name("builder"))):
        assert files_in(theirs) == files_in(clone / ours)
    assert "--window" in output(python, "-m", "builder", "--help", cwd=clone)
    stopped = output(python, "-m", "uvicorn", "app.main:app", cwd=clone, status=3, WORDCOMPANY_MODEL="absent.npz")
    assert stopped.startswith("Error: ")
    assert "absent.npz" in stopped

    output(*pip, "uninstall", "--yes", "wordcompany", cwd=tmp_path)
    assert {name: (packages / name).read_text() for name in USERS_FILES} == USERS_FILES
    assert not list(packages.glob("*wordcompany*"))


def files_in(folder):
    return {file.relative_to(folder) for file in folder.rglob("*.*") if "__pycache__" not in file.parts}


def test_a_crlf_checkout_keeps_the_scripts_runnable(clone, tmp_path):
    commit(clone)
    output("git", "clone", "--config", "core.autocrlf=true", clone, "windows", cwd=tmp_path)
    assert b"\r\n" in (tmp_path / "windows/README.md").read_bytes()
    (tmp_path / "empty").mkdir()
    assert "no corpus" in output(tmp_path / "windows/docker/build-if-corpus", "empty", "model.npz", cwd=tmp_path)


def test_an_install_and_a_home_that_cannot_be_written_to(clone, write):
    """Permissions do not stop root, so a file stands wherever a cache folder would be made."""
    for package in list(clone.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    blocked = str(write("file", "") / "folder")
    script = f"""
import sys, wordcompany
assert wordcompany.__file__.startswith("{clone}")
model = wordcompany.Model.load("{OLD_MODEL}")
assert model.most_similar(model.index_to_key[0], space="sparse").neighbours and "numba" in sys.modules
"""
    output(sys.executable, "-c", script, cwd=clone, HOME=blocked, XDG_CACHE_HOME=blocked, NUMBA_CACHE_DIR=blocked)
