BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
PIP := $(BIN)/python -m pip install --quiet

# The first Python that will do. Asked from /, pyenv gives its default if it lacks 3.14.
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 14) or print(sys.executable))'
PYTHON ?= $(shell { python3.14 $(NEW_ENOUGH) || python3 $(NEW_ENOUGH) \
	|| (cd / && python3 $(NEW_ENOUGH)) || python3.15 $(NEW_ENOUGH); } 2>/dev/null)
TOO_OLD := hscbench needs Python 3.14 or 3.15: install one, then run make PYTHON=/path/to/python3.14

.PHONY: run test lint reference lock

run: .venv/ready
	$(BIN)/hscbench run $(ARGS)

test: .venv/dev-ready $(if $(shell command -v npm),node_modules)
	$(BIN)/pytest --numprocesses auto --dist loadfile $(ARGS)

lint: .venv/dev-ready node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
	npm run --silent lint

reference: .venv/ready
	$(BIN)/hscbench run reference $(ARGS)

LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --upgrade --universal --python-version 3.14 \
	--no-header --no-annotate --extra slurm
lock: .venv/dev-ready
	$(LOCK) --output-file envs/requirements.lock
	$(LOCK) --group dev --extra heic --constraint envs/requirements.lock --output-file envs/dev.lock
	$(LOCK) --extra peers --constraint envs/dev.lock --output-file envs/peers.lock
	$(LOCK) --extra timm --constraint envs/dev.lock --output-file envs/dinov2.lock
	sed -i "s/^# locks: .*/# locks: $$(cat envs/*.lock | sha256sum | cut -c1-16)/" envs/*.yaml
	npm update --package-lock-only --omit-lockfile-registry-resolved --no-audit --no-fund

node_modules: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

# An environment is kept, with whatever was added to it, unless its Python is too old.
.venv/ready: envs/requirements.lock pyproject.toml
	$(if $(shell $(BIN)/python $(NEW_ENOUGH) 2>/dev/null),, \
		$(or $(shell "$(PYTHON)" $(NEW_ENOUGH) 2>/dev/null),$(error $(TOO_OLD))) -m venv --clear .venv)
	$(PIP) --requirement envs/requirements.lock
	$(PIP) --no-deps --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/dev-ready: .venv/ready envs/dev.lock
	$(PIP) --requirement envs/dev.lock
	touch $@
