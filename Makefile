PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
FOLDERS := answers cli data embeddings graph ingest language ontology repository server
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
DEMO := $(BIN)/changegraph --workspace $(VENV)/demo-workspace

.PHONY: setup demo test test-slow test-browser test-encoders benchmark train lint links clean

setup: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable '.[cluster,dev,mcp,server]'
	touch $@

demo: setup
	$(DEMO) ingest --sample
	$(DEMO) trace "reader hardening"
	$(DEMO) ask "what replaced torch.cholesky?" --limit 2
	$(DEMO) sparql 'SELECT ?change ?needs WHERE { [] cg:key ?change ; cg:requiresHardware/rdfs:label ?needs } ORDER BY ?change'

test: setup
	$(PYTEST) -m 'not (slow or browser or sentence_transformers)'

# Faults, clusters, remote stores, random edits, the docs' examples, and whatever reads the whole sample.
test-slow: setup
	$(PYTEST) -m slow

# The explorer's tests drive the Chromium or Chrome that is on PATH.
test-browser: setup
	$(INSTALL) playwright
	$(BIN)/pytest -m browser

# The second encoder brings torch with it, so it is installed only here.
test-encoders: setup
	$(INSTALL) torch
	$(INSTALL) --editable '.[sentence-transformers]'
	$(BIN)/pytest -m sentence_transformers

# For example: make benchmark ARGS="commands history --clone ../curl"
benchmark: setup
	$(BIN)/python -m benchmarks.run $(ARGS)

# Fetches the corpus into CLONES, fits the reader, and reports. See training/README.md.
CLONES ?= ../changegraph-clones
train: setup
	$(INSTALL) torch transformers
	$(BIN)/python -m training.reader --clones $(CLONES) $(ARGS)

lint: setup links
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Static checkers find the top-level folders only through these git-ignored links.
links:
	for folder in $(FOLDERS); do ln -sfn ../$$folder changegraph/$$folder; done

clean:
	rm -rf $(VENV) build dist *.egg-info $(addprefix changegraph/,$(FOLDERS))
