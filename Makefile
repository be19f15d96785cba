# The front door: each target installs what it lacks, then hands over to a CMake preset.
# docs/building.md has the details.

JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PYTHON ?= python3

WITH_PYTHON = -DTILECAST_BUILD_PYTHON=ON -DPython_EXECUTABLE=$(CURDIR)/build/venv/bin/python

# $(call compile,PRESET[,TARGETS[,OPTIONS]])
define compile
cmake --preset $(1) --log-level=WARNING $(3)
cmake --build --preset $(1) --parallel $(JOBS) $(if $(2),--target $(2))
endef

# $(call run_tests,PRESET)
run_tests = ctest --preset $(1) --parallel $(JOBS)

.PHONY: build run test test-wheel venv sanitize fuzz build-arm test-arm test-npu lint format clean help
.NOTPARALLEL: # Targets share build folders and apt's lock. Each is parallel within.

build: setup-build ## Build build/bin/tilecast and the library
	$(call compile,release,tilecast tilecast_cli four_operators)

run: build setup-rules ## Show the four operators and their speed
	build/bin/four_operators
	build/bin/tilecast bench --quick

test: setup-build setup-rules venv ## Run the C++ and Python tests
	$(call compile,release,,$(WITH_PYTHON))
	$(call run_tests,release)
	@build/venv/bin/python -c 'import torch' 2>/dev/null || \
	  echo "The PyTorch tests were skipped. To run them: make test PYTHON=<a Python with PyTorch>"

test-wheel: setup-build venv ## Build a wheel and try it outside the checkout
	scripts/test-wheel.sh

sanitize: setup-build setup-clang ## Run the C++ tests under ASan and UBSan
	$(call compile,sanitize)
	$(call run_tests,sanitize)

fuzz: setup-build setup-clang ## Fuzz the formula parser and the .npy reader
	$(call compile,sanitize,formula_fuzzer npy_fuzzer)
	$(call run_tests,fuzz)

build-arm: setup-build setup-arm ## Compile the library and the simulator for 64-bit Arm
	scripts/arm-libraries.sh build/arm-libraries
	$(call compile,arm,tilecast)

test-arm: build-arm ## Run the library's tests for 64-bit Arm under QEMU
	$(call compile,arm,library_tests ascend_tests)
	$(call run_tests,arm) -R '^(library|ascend)_tests$$'

test-npu: setup-build ## On a machine with CANN and a card, test and time the kernels there
	$(call compile,npu,ascend_tests card_bench)
	build/npu/bin/ascend_tests
	build/npu/bin/card_bench

lint: setup-build setup-clang setup-lint venv ## Check all sources, or only FILES
	cmake --preset lint --log-level=WARNING $(WITH_PYTHON)
	JOBS=$(JOBS) scripts/lint.sh check $(FILES)

format: setup-lint ## Format all sources, or only FILES
	scripts/lint.sh format $(FILES)

clean: ## Remove build/
	rm -rf build

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

venv: setup-python
	@scripts/python-env.sh $(PYTHON)

setup-%:
	@scripts/setup.sh $*
