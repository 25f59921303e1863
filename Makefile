PYTHON ?= python3
BIN := .venv/bin
# mypy and import-linter go by folders, so they check a copy that is laid out as the package is installed.
TREE := .venv/checked
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: install serve test check constraints

install: .venv/installed

serve: .venv/installed
	$(BIN)/wordcompany serve $(MODEL) $(if $(PORT),--port $(PORT))

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf $(TREE)/wordcompany && mkdir -p $(TREE)/wordcompany
	cp -Rp wordcompany/* builder app $(TREE)/wordcompany
	cd $(TREE) && ../bin/mypy --config-file ../../pyproject.toml
	cd $(TREE) && ../bin/lint-imports --no-cache --no-logo ../../pyproject.toml

# Pins the newest versions that work together, for every platform and Python from 3.15. Needs uv.
constraints:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.15 --no-header --no-annotate \
		--quiet --output-file constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[documents]'
	$(BIN)/wordcompany prepare
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	$(BIN)/wordcompany prepare
	touch $@ .venv/installed
