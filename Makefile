PYTHON ?= python3
BIN := .venv/bin
ARGS ?=
# The README names these. `make lock` fails unless the lock has wheels for each.
PLATFORMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin
# The other major versions of TransformerLens that the adapters are tested against.
OTHER_LENSES := 2.18.0 4.5.0

.PHONY: run test test-slurm lint site bench lock

run: .venv/ready
	$(BIN)/snakemake --cores all --keep-going $(ARGS)

test: .venv/ready
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup $(ARGS)

# Needs root, and the packages that docs/cluster.md lists. The cluster lives in its own network namespace.
test-slurm: .venv/ready
	unshare --net $(BIN)/pytest tests/slurm --slurm $(ARGS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(abspath $(BIN)):$$PATH" snakefmt --check Snakefile rules
	$(BIN)/lint-imports

# A link that leads nowhere is an error.
site: .venv/ready
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs . site

bench: .venv/frameworks-ready
	$(BIN)/python -m benchmarks $(ARGS)

# Needs uv. The lock names no package index, so it installs from whichever one pip is set up to use.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file envs/requirements.lock
	for platform in $(PLATFORMS); do for python in 3.11 3.13; do \
		MACOSX_DEPLOYMENT_TARGET=14.0 uv pip compile --quiet --no-deps --python-platform $$platform \
			--python-version $$python --only-binary :all: --no-binary connection-pool \
			envs/requirements.lock >/dev/null || exit; \
	done; done

.venv/ready: envs/requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps --requirement envs/requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# The benchmarks' baselines. With these, `make test` also runs the tests against PyTorch, Flax, TransformerLens and transformers.
.venv/frameworks-ready: .venv/ready
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.lock --editable '.[frameworks,language]'
	for version in $(OTHER_LENSES); do \
		$(BIN)/python -m pip install --quiet --no-deps --upgrade --target .venv/lens/$$version transformer-lens==$$version || exit; \
	done
	touch $@
