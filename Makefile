PYTHON ?= python3
BIN := .venv/bin
# The tests start many processes, and each would compile torch and pandas again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test pytest test-downloads lint bench

run: .venv/installed
	$(BIN)/yonglin

test: lint pytest

pytest: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder --ignore tests/downloads

test-downloads: .venv/installed-llm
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

.venv/installed-llm: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --no-compile -e ".[dev,llm]"
	touch $@ .venv/installed-dev .venv/installed
