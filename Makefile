PYTHON ?= python3
BIN := .venv/bin
TYPESCRIPT := typescript@5.9.3

.PHONY: benchmark test lint lint-scripts accuracy speed

benchmark: .venv/.installed
	$(BIN)/pts-py benchmark onnx

test: lint
	$(BIN)/python -m compileall -q harness reporting profiles
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/.installed-dev lint-scripts
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# The page's scripts share one scope, so they are checked together.
lint-scripts:
ifeq ($(CI)$(shell command -v npm),)
	@echo "npm is not installed, so the page's scripts are not checked."
else
	npm exec --yes --prefer-offline --package $(TYPESCRIPT) -- tsc --allowJs --checkJs --noEmit \
	  --target es2024 --noUnusedLocals --noUnusedParameters --noImplicitReturns \
	  --noFallthroughCasesInSwitch --allowUnreachableCode false reporting/pages/scripts/*.js
endif

# About an hour; docs/how-we-measure.md explains the figures.
# To record beside a noisy neighbour too: make accuracy NOISE="--neighbour SCRIPT"
accuracy: .venv/.installed-dev
	$(BIN)/python -m tests.benchmarks.simulation
	$(BIN)/python -m tests.benchmarks.accuracy separate --rounds 150 $(NOISE)
	$(BIN)/python -m tests.benchmarks.accuracy paired --rounds 400 $(NOISE)
	$(BIN)/python -m tests.benchmarks.accuracy rare --rounds 150 $(NOISE)
	$(BIN)/python -m tests.benchmarks.accuracy replay
	$(BIN)/python -m tests.benchmarks.accuracy length
	$(BIN)/python -m tests.benchmarks.accuracy short

# To time PTS in the same run: make speed ARGS="--pts COMMAND --pts-data FOLDER"
speed: .venv/.installed-dev
	$(BIN)/python -m compileall -q harness reporting profiles
	$(BIN)/python -m tests.benchmarks.speed $(ARGS)

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install --quiet --editable '.[dev,fleet,onnx]'
	touch $@
