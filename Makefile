PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test test-all lint pins gallery

# Compiling every module of every library would take longer than installing them.
PIP := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt

install: .venv/installed

.venv/installed: .venv/runnable
	$(PIP) --editable '.[dev]'
	touch $@

.venv/runnable: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "umlbot needs Python 3.11 or later. Name one with: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv
	$(PIP) --editable '.[merman]' 2>/dev/null \
		|| { $(PIP) --editable . && echo "merman has no build for this system, so the slower mermaidx draws Mermaid."; }
	touch $@

demo: .venv/runnable
	$(BIN)/umlbot demo

# Tests wait for each other's processes, so there is one worker more than there are cores. They
# start many of those, which must not each compile our source.
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count(), 7) + 1)')
PYTEST = PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n $(WORKERS) --dist worksteal

test: install
	$(PYTEST) -m 'not slow' $(PYTEST_ARGS)

test-all: test
	$(PYTEST) -m 'slow or hypothesis' --hypothesis-profile thorough $(PYTEST_ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Add PIN_ARGS=--upgrade to move to newer releases.
pins: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --extra merman --no-header \
		--no-annotate $(PIN_ARGS) pyproject.toml --output-file constraints.txt

GALLERY = docs/gallery/*.puml umlbot/examples/bike-rental.json \
	$(patsubst %,tests/diagram/samples/%.json,flowchart mindmap organisation gantt architecture)

gallery: install
	$(BIN)/umlbot render $(GALLERY) --format png --out docs/gallery
	$(BIN)/umlbot render $(GALLERY) --format png --scale 1 --theme dark --out docs/gallery/dark
	$(BIN)/umlbot render docs/gallery/notation.puml --format png --theme strict --out docs/gallery/strict
	$(BIN)/umlbot render docs/gallery/*.json docs/gallery/*.network --format png --scale 1 --out docs/gallery
	$(BIN)/umlbot render docs/gallery/*.layers --format png --scale 1 --theme isometric --out docs/gallery
