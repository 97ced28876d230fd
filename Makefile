PYTHON ?= python3
REQUIREMENTS := requirements/base.txt
ifeq ($(shell nvidia-smi -L >/dev/null 2>&1 && echo found),found)
REQUIREMENTS += requirements/gpu.txt
endif
# The stages call `python`, so the environment goes first on the path, as if activated.
ACTIVATED := PATH="$(CURDIR)/.venv/bin:$$PATH"
export NAME

.PHONY: repro test study lint check-lock install pins

repro: install
	$(ACTIVATED) python -m stages.repair
	$(ACTIVATED) dvc repro

test: install
	$(ACTIVATED) python -m pytest

study: install
	$(ACTIVATED) python -m stages.study "$$NAME"

lint: install
	$(ACTIVATED) ruff check .
	$(ACTIVATED) ruff format --check .
	$(ACTIVATED) mypy

# Fails when code or params have changed since the committed metrics were made. Needs no data.
check-lock: install
	$(ACTIVATED) python -m stages.check_lock

install: .venv/installed

.venv/installed: $(REQUIREMENTS) pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("fakeface needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet $(addprefix -r ,$(REQUIREMENTS))
	.venv/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# Rewrites the pins from pyproject.toml. Needs uv.
COMPILE := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
pins:
	$(COMPILE) --extra dev -o requirements/base.txt
	$(COMPILE) --extra gpu -c requirements/base.txt | grep ^nvidia > requirements/gpu.txt
