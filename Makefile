PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test lint lowest reference lock

run: .venv/ready
	$(BIN)/hscbench run $(ARGS)

test: .venv/dev-ready
	$(BIN)/pytest --numprocesses auto --dist loadfile $(ARGS)

lint: .venv/dev-ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# The oldest versions that pyproject.toml allows, in an environment of their own.
lowest: .venv/dev-ready
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv/lowest --resolution lowest-direct ".[slurm,heic]"
	HSCBENCH_TEST_COMMAND=$(CURDIR)/.venv/lowest/bin/hscbench $(BIN)/pytest tests/test_lowest.py

reference: .venv/ready
	$(BIN)/hscbench run reference $(ARGS)

# One set of versions serves every Python from 3.11 on.
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--fork-strategy fewest --no-header --no-annotate --extra slurm
lock: .venv/dev-ready
	$(LOCK) --output-file envs/requirements.lock
	$(LOCK) --extra dev --extra heic --constraint envs/requirements.lock --output-file envs/dev.lock
	$(LOCK) --extra peers --constraint envs/dev.lock --output-file envs/peers.lock
	sed -i "s/^# locks: .*/# locks: $$(cat envs/*.lock | sha256sum | cut -c1-16)/" envs/*.yaml

.venv/ready: envs/requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement envs/requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/dev-ready: .venv/ready envs/dev.lock
	$(BIN)/python -m pip install --quiet --requirement envs/dev.lock
	touch $@
