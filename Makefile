PYTHON ?= python3
BIN := .venv/bin
VENV := .venv/installed
# Tests spend much of their time waiting for a process, so there are more workers than cores.
WORKERS ?= 4

# Tests start Python hundreds of times, and each start would compile the whole package again.
unexport PYTHONDONTWRITEBYTECODE

.NOTPARALLEL:
.PHONY: help demo demo-spark up down test test-all lint unit-tools unit e2e conformance soak fuzz bench stored generate dist lock

help: ## List the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile

demo: up ## Run an example on kind and show its pods, events and result
	@e2e/cluster exec e2e/demo

demo-spark: up ## Run Spark's Pi example on kind with a stock spark-submit
	@e2e/cluster spark
	@e2e/cluster exec e2e/demo-spark

up: $(VENV) ## Bring up the kind cluster with this checkout installed
	@e2e/cluster up

down: ## Delete the kind cluster
	@e2e/cluster down

# The images build while the other steps run, which saves minutes. All of them need these programs, so those come first.
test: M = not long
test: $(VENV) ## What CI runs: lint, tests/ and e2e/, without the tests that are marked long
	@e2e/tools etcd kube-apiserver kind helm actionlint >/dev/null
	@e2e/cluster images & images=$$!; \
	$(MAKE) lint & lint=$$!; \
	$(MAKE) unit-tools && wait $$lint && $(MAKE) unit M='$(M)'; \
	passed=$$?; wait $$images && exit $$passed
	@$(MAKE) e2e M='$(M)'

test-all: ## Everything: make test, the tests that are marked long, and conformance against a real Hadoop
	@$(MAKE) test M=
	@$(MAKE) conformance

lint: $(VENV) ## Style, types and import layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$$(e2e/tools actionlint)

# First, or two of pytest's workers would install the same thing at once.
unit-tools:
	@e2e/tools etcd kube-apiserver oldest/kube-apiserver helm java postgres promtool >/dev/null
	@e2e/jars client >/dev/null
	@e2e/jars hadoop >/dev/null
	@e2e/jars server >/dev/null
	@e2e/jars mock_nm >/dev/null
	@e2e/jars spark_shuffle >/dev/null

unit: $(VENV) unit-tools ## tests/: the core, and the operator against a real kube-apiserver (K=WORD selects)
	$(BIN)/pytest tests -n $(WORKERS) --dist worksteal -k '$(K)' -m '$(M)'

e2e: up ## e2e/: on kind, through helm and kubectl (K=WORD selects)
	$(BIN)/pytest e2e --maxfail 3 -k '$(K)' -m '$(M)'

conformance: up ## Check YARN's rules on kind and on a real Hadoop, and write build/conformance.json
	$(BIN)/python -m e2e.conformance

soak: up ## Run work on kind under faults, check the promises and write build/soak.json (SEED=NUMBER)
	e2e/cluster exec python -m e2e.soak --seed '$(or $(SEED),1)'

bench: export KUBEYARN_POLICIES = off
bench: up ## Measure against baselines on kind and write build/bench.json (K=PATTERN selects)
	@e2e/jars server >/dev/null
	e2e/cluster exec python -m bench '$(K)'

stored: $(VENV) unit-tools ## Keep what this commit stores, for later versions to open (NAME=FOLDER under tests/stored)
	$(BIN)/python -m tests.harness.stored '$(NAME)'

fuzz: $(VENV) .venv/fuzz-installed ## Fuzz the parsers into build/fuzz/ (K=WORD selects; SECONDS=300 for each; JOBS=1 at a time)
	@$(BIN)/python -m tests.fuzz '$(K)' --seconds $(or $(SECONDS),300) --jobs $(or $(JOBS),1)

generate: $(VENV) ## Rewrite the CRDs, the chart's schema, the reference docs and the protobuf classes
	$(BIN)/python -m tools.protos
	$(BIN)/python -m tools.generate

dist: $(VENV) ## Build the wheel and the chart of a release into dist/ (VERSION=NUMBER, IMAGE=REPOSITORY)
	$(BIN)/python -m tools.dist '$(VERSION)' '$(IMAGE)' dist

LOCK := uv pip compile -q --universal --python-version 3.11 --generate-hashes --custom-compile-command 'make lock'
lock: ## Rewrite requirements/ from pyproject.toml (needs uv)
	$(LOCK) pyproject.toml --group dev -o requirements/dev.txt
	$(LOCK) --group kerberos -c requirements/dev.txt --no-annotate -o requirements/kerberos.txt
	$(LOCK) pyproject.toml -c requirements/dev.txt --no-annotate -o requirements/operator.txt
	$(LOCK) --group build -c requirements/dev.txt --no-annotate -o requirements/build.txt
	$(LOCK) --group fuzz -c requirements/dev.txt --no-annotate -o requirements/fuzz.txt

$(VENV): pyproject.toml requirements/dev.txt requirements/kerberos.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kubeyarn needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv .venv
	e2e/gssapi-wheels >/dev/null & $(BIN)/pip install -q -r requirements/dev.txt && wait $$!
	$(BIN)/pip install -q --no-deps --no-index $$(e2e/gssapi-wheels)/*.whl
	$(BIN)/pip install -q --no-deps --no-build-isolation -e .
	@touch $@

.venv/fuzz-installed: requirements/fuzz.txt | $(VENV)
	$(BIN)/pip install -q --require-hashes -r requirements/fuzz.txt
	@touch $@
