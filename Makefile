PYTHON ?= python3
CORES ?= 2
BIN := .venv/bin

.PHONY: demo test test-slurm test-wheel install lint format bench

demo: install
	$(BIN)/snakemake --cores $(CORES) --configfile config/demo.yaml --quiet rules
	@for table in table1 memory; do echo; cat results/demo/tables/$$table.md; done
	@echo; echo "Every sentence, with its examples: results/demo/report/index.html"

test: install
	$(BIN)/pytest --numprocesses $(CORES) --dist loadgroup

test-slurm: install
	unshare --net --mount tests/slurm/with-cluster $(BIN)/pytest tests/slurm/check_cluster.py

test-wheel: install
	$(BIN)/pytest tests/packaging/check_installs.py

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
	$(BIN)/python -c 'import yaml; from shotpick.experiment.config import schema; \
		print(yaml.safe_dump(schema(), sort_keys=False), end="")' > workflow/schemas/config.schema.yaml

# POOL is English<TAB>French, and INPUTS is English. docs/speed.md says what was measured with them.
# TREES, if given, is a Parquet file that keeps the pool's trees from run to run.
POOL ?= resources/data/scale/europarl.en-fr.tsv.xz
INPUTS ?= resources/data/test/flores/devtest/eng_Latn.devtest.xz
MEMORY ?= resources/data/tm/libreoffice-help/en-de.tsv.xz
bench: export OMP_NUM_THREADS = 1
bench: install
	$(BIN)/python benchmarks/search.py "$(POOL)" "$(INPUTS)"
	$(BIN)/python benchmarks/preparation.py "$(POOL)"
	$(BIN)/python benchmarks/scaling.py "$(POOL)" "$(INPUTS)"
	$(BIN)/python benchmarks/generation.py "$(MEMORY)" --swap --models google/flan-t5-base
	$(BIN)/python benchmarks/polynomial.py "$(POOL)" "$(INPUTS)" --threads 2 $(if $(TREES),--pool-trees "$(TREES)")
	$(BIN)/python benchmarks/features.py "$(POOL)" "$(INPUTS)"
	$(BIN)/python benchmarks/ctq.py "$(POOL)" "$(INPUTS)"

.venv/installed: envs/main.txt envs/dev.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Needs Python 3.11+: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint envs/main.txt --constraint envs/dev.txt --editable '.[dev]'
	touch $@
