PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-downloads lint bench

run: .venv/installed
	$(BIN)/yonglin

test: lint
	$(BIN)/pytest -n 2 --dist loadfile --ignore tests/downloads

test-downloads: .venv/installed-dev
	$(BIN)/python -m pip install --no-compile -e ".[llm]"
	$(BIN)/pytest tests/downloads

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -e .
	touch $@

.venv/installed-dev: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --no-compile -e ".[dev]"
	touch $@ .venv/installed
