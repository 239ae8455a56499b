BIN := .venv/bin
C_FILES = $(wildcard $(shell git ls-files --cached --others --exclude-standard '*.c' '*.h' '*.cpp' '*.cc' '*.cxx'))
RUST_FILES = $(wildcard $(shell git ls-files --cached --others --exclude-standard '*.rs'))

.PHONY: setup setup-run setup-cpp setup-rust setup-renode test-renode packages run-packages run gateway
.PHONY: test test-all test-newer test-uboot test-report test-deadlines costs lint bench linux format

PIP := $(BIN)/pip install --quiet --disable-pip-version-check

# All that tests, linters and boards need.
setup: setup-run packages .venv/has-tools

# Only what builds and boots a system.
# Where Python may not write its bytecode itself, each start of the composer would compile it again.
setup-run: $(BIN)/patina
	@$(BIN)/python -m compileall -q composer components

# A system in C needs neither of these. The C++ library takes 1 GB.
setup-cpp: setup-run
	@tools/install-packages cpp

setup-rust: setup-run
	@tools/install-packages rust
	@tools/install-rust-source .venv/share/rust-src

run-packages:
	@tools/install-packages run

packages: | run-packages
	@tools/install-packages

$(BIN)/patina: pyproject.toml | run-packages
	@echo "Installing the composer and its Python packages into .venv"
	python3 -m venv .venv
	$(PIP) --editable .
	@touch $@

.venv/has-tools: $(BIN)/patina
	$(PIP) --editable '.[dev]'
	@touch $(BIN)/patina $@

run: setup-run
	$(BIN)/patina run composition/flight-control

PORT ?= 8080
gateway: setup-run composition/gateway/release.pub
	$(BIN)/patina run composition/gateway/field.toml --out build/gateway --forward $(PORT):80 --flash build/gateway.img

composition/gateway/release.pub: | setup-run
	$(BIN)/patina keygen $(basename $@)

test: setup setup-cpp setup-rust
	$(BIN)/pytest -n 2 --dist worksteal -m "not thorough"

# Also what continuous integration has no time for.
test-all: setup setup-cpp setup-rust
	$(BIN)/pytest -n 2 --dist worksteal

# Not part of `make test`: it fetches Debian 13's compiler, C library and QEMU, which take 1.1 GB.
NEWER ?= trixie
NEWER_TESTS = tests/newer/tools_in_use.py tests/system tests/mpu tests/boards tests/bench/test_command.py \
	$(addprefix tests/report/test_,stacks.py statements.py streams.py switches.py)
test-newer: setup build/$(NEWER)/bin
	NEWER_TOOLS="$(CURDIR)/build/$(NEWER)" PATH="$(CURDIR)/build/$(NEWER)/bin:$$PATH" $(BIN)/pytest -n 2 $(NEWER_TESTS)

build/$(NEWER)/bin:
	tools/fetch-toolchain $(NEWER) $(@D)

# Not part of `make test`: it fetches and builds U-Boot. docs/boards.md lists what that needs.
test-uboot: setup build/uboot/u-boot-dtb.bin
	$(BIN)/pytest tests/boards/uboot.py

build/uboot/u-boot-dtb.bin:
	tests/boards/build-uboot $(@D)

# Not part of `make test`: Renode takes 1 GB. It comes from conda-forge, through micromamba, mamba or conda.
setup-renode: setup-run $(BIN)/renode

$(BIN)/renode: | $(BIN)/patina
	tools/install-renode build/renode $@

test-renode: setup setup-renode
	$(BIN)/pytest -n 2 --dist worksteal $(wildcard tests/renode/in_*.py)

# Not part of `make test`: it needs Debian's chromium, and boots 30 generated programs on each of three boards.
test-report: setup
	PATINA_STACK_PROGRAMS=30 $(BIN)/pytest -n 2 tests/report/browser.py tests/report/test_stack_marks.py

# `make test` boots 15 of these task sets.
test-deadlines: setup
	PATINA_TASK_SETS=300 PATINA_EMULATORS=2 $(BIN)/pytest -s tests/report/test_task_sets.py

# Measures the scheduler again, and renews the figures from which `patina report` bounds response times.
costs: setup
	PATINA_RENEW_COSTS=1 $(BIN)/pytest tests/report/test_costs.py

lint: setup setup-cpp setup-rust
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python tools/layers.py
	clang-format --dry-run --Werror $(C_FILES) </dev/null
	$(BIN)/python tools/tidy.py $(filter-out bench/linux/%,$(filter-out %.h,$(C_FILES)))
	rustfmt --edition 2021 --check $(RUST_FILES) </dev/null
	$(BIN)/python tools/clippy.py

bench: setup
	$(BIN)/patina bench --out build/bench

# Renews the tables of docs/experiments.md.
.PHONY: experiments
experiments: setup setup-renode
	$(BIN)/python bench/experiments/run.py build/experiments

# Builds and measures a lean Linux, and renews what `make performance` shows of it. docs/bench.md lists its needs.
linux: setup
	$(BIN)/patina bench --linux --rows invocation --samples 1 --variants plain --out build/linux
	cp build/linux/linux.json bench/linux/linux.json

# Measures again, and renews bench/results*.json and the figures in docs/performance.md and README.md.
# With -j2 it measures two boards at a time.
PERFORMANCE = $(addprefix performance-,qemu-zynq qemu-mps2 qemu-mps2-64k network)
.PHONY: performance $(PERFORMANCE)
performance: $(PERFORMANCE)
	$(BIN)/python bench/publish.py build/bench

performance-qemu-zynq: setup
	$(BIN)/patina bench --load --crowd --linux bench/linux/linux.json --out build/bench $(BENCH_FLAGS)
performance-qemu-mps2: setup
	$(BIN)/patina bench --board qemu-mps2 --load --crowd --out build/bench/qemu-mps2 $(BENCH_FLAGS)
performance-qemu-mps2-64k: setup
	$(BIN)/patina bench --board qemu-mps2-64k --out build/bench/qemu-mps2-64k $(BENCH_FLAGS)
performance-network: setup
	$(BIN)/patina bench --network --out build/bench/network-qemu-zynq
	$(BIN)/patina bench --network --board qemu-mps2 --out build/bench/network-qemu-mps2

format: setup setup-rust
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format
	clang-format -i $(C_FILES)
	rustfmt --edition 2021 $(RUST_FILES) </dev/null

# The full sizes of what `make test` runs briefly; see docs/evidence.md.
EVIDENCE = $(addprefix evidence-,models preemption hostile leaks interrupts seals)
.PHONY: evidence evidence-scheduler evidence-services evidence-updates evidence-handlers $(EVIDENCE)

evidence: evidence-scheduler $(EVIDENCE) evidence-services evidence-updates evidence-handlers

evidence-updates: setup
	EVIDENCE=full $(BIN)/pytest -s tests/updates

evidence-handlers: setup
	EVIDENCE=full $(BIN)/pytest -s tests/handlers tests/evidence/test_handlers.py

evidence-services: setup
	EVIDENCE=full $(BIN)/pytest tests/posix

evidence-scheduler: setup
	EVIDENCE=full $(BIN)/pytest -s tests/scheduler

$(EVIDENCE): evidence-%: setup
	EVIDENCE=full $(BIN)/pytest -s tests/evidence/test_$*.py
