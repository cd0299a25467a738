VENV := $(CURDIR)/.venv
# Without the redirection, GNU Make before 4.3 skips the shell, and `command` is a shell builtin.
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) 2>/dev/null)))
# Conda's Quarto works only in an activated environment.
RUN = $(if $(wildcard $(VENV)/conda-meta),$(CONDA) run -p "$(VENV)" $(STREAM),PATH="$(VENV)/bin:$$PATH")
STREAM = $(if $(filter conda,$(notdir $(CONDA))),--no-capture-output)
READY := .venv/ready
PORT := 8000
PYTEST = $(RUN) pytest -n 2 --dist loadfile -v
NOTEBOOKS = $(RUN) env PYTHONPATH=site:tests python tests/book/notebooks.py

.PHONY: book page test test-package test-long lint update reproduce preview notebook headlines setup

book: $(READY)
	$(RUN) python site/build.py --as-of "$(AS_OF)"

# One page of the site again, as in `make page PAGE=chapters/house.qmd`.
page: $(READY)
	@test -d _book && test -d generated && test -d .quarto/xref || $(MAKE) book
	$(RUN) python site/build.py --as-of "$(AS_OF)" "$(PAGE)"

# The package is tested while the book renders, since the browser tests and nbval must wait for it.
test: lint
	$(RUN) ballotbook fit --check
	$(MAKE) -j 2 book test-package
	$(PYTEST) tests/book
	$(NOTEBOOKS) check

test-package: $(READY)
	$(PYTEST) --ignore tests/book --ignore tests/long

# The rehearsal of a cycle, and plain `quarto render` against _book/. Each builds the book again.
test-long: $(READY)
	@test -f _book/index.html || $(MAKE) book
	$(PYTEST) tests/long

lint: $(READY)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports
	$(RUN) deno lint site/js

update: $(READY)
	$(RUN) ballotbook update

reproduce: $(READY)
	$(RUN) ballotbook reproduce

preview: $(READY)
	@test -f _book/index.html || $(MAKE) book
	$(RUN) python -m http.server $(PORT) --bind 127.0.0.1 --directory _book

# JupyterLab is large, so only those who ask for it wait for it.
notebook: $(READY)
	$(RUN) uv pip install -q --python .venv/bin/python -r requirements.lock -e ".[notebook]"
	$(RUN) jupyter lab docs/experiment.ipynb

# After a change that is meant to move the book's numbers.
headlines: book
	$(NOTEBOOKS) record

setup: $(READY)

$(READY): requirements.lock pyproject.toml
ifneq ($(CONDA),)
	test -x .venv/bin/quarto || $(CONDA) create -y -q -p "$(VENV)" -c conda-forge --override-channels python=3.13 quarto=1.9 uv
	.venv/bin/uv pip install -q --compile-bytecode --python .venv/bin/python -r requirements.lock -e .
else
	@command -v uv >/dev/null || { echo "Install micromamba, mamba, conda or uv first." >&2; exit 1; }
	uv venv -q --allow-existing --python 3.13 .venv
	uv pip install -q --compile-bytecode --python .venv/bin/python -r requirements.lock -e . "quarto-cli==1.9.*" "deno==2.*"
endif
	touch $@
