PYTHON ?= python3
CORES ?= 2
BIN := .venv/bin

.PHONY: demo test install lint format

demo: install
	$(BIN)/snakemake --cores $(CORES) --configfile config/demo.yaml --quiet rules
	@for table in table1 memory; do echo; cat results/demo/tables/$$table.md; done

test: install
	$(BIN)/pytest --numprocesses $(CORES) --dist loadgroup

install: .venv/installed

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

format: install
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow/rules

.venv/installed: envs/main.txt envs/dev.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Needs Python 3.11+: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint envs/main.txt --constraint envs/dev.txt --editable '.[dev]'
	touch $@
