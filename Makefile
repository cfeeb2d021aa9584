# The first that is new enough: on macOS, python3 is often the system's 3.9.
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for name in python3 python python3.14 python3.13 python3.12 python3.11 py; do \
	$$name $(NEW_ENOUGH) >/dev/null 2>&1 && echo $$name && break; done)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint screenshots benchmarks

run: .venv/.installed
	$(BIN)/innernet-tui demo

test: .venv/.installed-dev
	$(BIN)/pytest -n auto

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform linux --cache-dir .mypy_cache/linux
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

screenshots: .venv/.installed-dev
	$(BIN)/python -m screenshots.make
	$(BIN)/python -m screenshots.review_loop

benchmarks: .venv/.installed-dev
	$(BIN)/python -m benchmarks

.venv/pyvenv.cfg:
	$(or $(PYTHON),$(error No Python 3.11 or later is on PATH. Install one, or name it: make PYTHON=/path/to/python)) -m venv .venv

.venv/.installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,embed,postgres]'
	touch $@ .venv/.installed
