PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test lint reference lock

run: .venv/ready
	$(BIN)/snakemake $(ARGS)

test: .venv/ready
	$(BIN)/pytest --numprocesses auto --dist loadfile $(ARGS)

lint: .venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

reference: .venv/ready
	$(BIN)/snakemake reference $(ARGS)

# Needs uv. One set of versions serves every Python from 3.11 on.
lock:
	uv pip compile pyproject.toml --extra dev --extra slurm --universal --python-version 3.11 \
		--fork-strategy fewest --no-header --no-annotate --output-file envs/requirements.lock
	sed -i "s/^# locks: .*/# locks: $$(cat envs/*.lock | sha256sum | cut -c1-16)/" envs/*.yaml

.venv/ready: envs/requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement envs/requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q src
	touch $@
