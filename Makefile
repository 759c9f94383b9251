PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test lint bench

# Options go in ARGS: make play ARGS="--game caylus --host 0.0.0.0"
play: .venv/.runs
	$(BIN)/lumiboard play $(ARGS)

# Many tests wait on a real process, so there are more workers than a small machine has cores.
test: .venv/.tests
	$(BIN)/pytest -q -n 3 --dist loadfile $(ARGS)

lint: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.benchmarks
	$(BIN)/python -m benchmarks.speed $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Lumiboard needs Python 3.11 or later. Name one with: make PYTHON=python3.11" >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.runs: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.runs

.venv/.benchmarks: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,bench]'
	@touch $@ .venv/.tests .venv/.runs
