PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench

demo: $(VENV)/.core  ## Set up, generate the sample orders and mine them
	$(BIN)/python -m basketry.synthetic orders.csv
	$(BIN)/basketry mine orders.csv --top-items 30 --min-lift 1

test: lint  ## Set up, then run the linters and every test
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

bench: $(VENV)/.bench  ## Time everything, and rewrite docs/performance.md
	$(BIN)/python -m benchmarks $(TOPICS) --data $(DATA) --publish

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
