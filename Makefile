# Everyday commands. Each first installs the packages that it needs and finds missing.
#
#   make demo     build, quickly if it is the first time, and run a small flow
#   make build    build/lockstep and build/lockstep-bench
#   make install  install under PREFIX
#   make wheel    build the Python package into dist/
#   make test     build and run the tests
#   make validate try exp, log and tanh on every f32; compare long flows with reference values
#   make lint     check format, clang-tidy, ruff and mypy
#   make format   format all C++, CUDA and Python
#
# After `make test`, these check other builds: test-threads, test-wheel, test-pip, test-aarch64.

JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
OTHER_FLAGS ?=  # For CMake, in the checks of other builds.
PREFIX ?= /usr/local

QUICK = -DLOCKSTEP_QUICK=OFF
export PATH := $(PATH):/usr/local/cuda/bin

# $(call sources,PATTERNS) lists the project's files, committed or not.
sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))
CXX_FILES = $(call sources,'*.c' '*.h' '*.cpp' '*.hpp' '*.cu' '*.cuh')
PYTHON_FILES = $(call sources,'*.py' '*.pyi')
COMPARE = .venv/bin/pytest tests/package/same_bits_test.py

.PHONY: demo build install wheel test validate validate-functions test-threads test-wheel test-pip test-aarch64 \
	lint format configure configure-tests
.DEFAULT_GOAL := build
.NOTPARALLEL:

demo: QUICK = $(if $(wildcard build/build.ninja),,-DLOCKSTEP_QUICK=ON)
demo: configure
	cmake --build build --parallel $(JOBS) --target lockstep-package
	build/lockstep run examples/flow/cavity.toml --folder build/cavity --overwrite

build: configure
	cmake --build build --parallel $(JOBS) --target lockstep-package lockstep-bench

install: configure
	cmake --build build --parallel $(JOBS) --target lockstep-package
	cmake --install build --prefix $(PREFIX)

wheel:
	@scripts/install-packages build wheel
	.venv/bin/python -m build --wheel

test: configure-tests
	cmake --build build --parallel $(JOBS)
	ctest --preset release --parallel $(JOBS) --no-tests=error

validate-functions: configure-tests
	cmake --build build --parallel $(JOBS) --target every-float
	build/every-float

validate: build $(if $(NAMES),,validate-functions)
	python3 tests/validation/validate.py build/lockstep build/validation $(NAMES)

test-threads:
	@scripts/install-packages build test clang
	cmake --preset threads $(OTHER_FLAGS)
	cmake --build build-threads --parallel $(JOBS) --target test-threads
	TSAN_OPTIONS=ignore_noninstrumented_modules=1 build-threads/test-threads

test-wheel:
	@scripts/install-packages build test wheel clang
	rm -rf build-clang/wheel
	CC=clang CXX=clang++ CMAKE_ARGS="-DLOCKSTEP_CUDA=OFF $(OTHER_FLAGS)" \
	  .venv/bin/python -m build --wheel --outdir build-clang/wheel --config-setting build-dir=build-clang
	$(COMPARE) tests/package/wheel_test.py --wheel build-clang/wheel/*.whl --program $(CURDIR)/build-clang/lockstep

test-pip:
	@scripts/install-packages build test wheel
	.venv/bin/pytest tests/package/wheel_test.py --wheel git+file://$(CURDIR)

test-aarch64:
	@scripts/install-packages build test aarch64
	scripts/fetch-arm64
	cmake --preset aarch64 $(OTHER_FLAGS)
	cmake --build build-aarch64 --parallel $(JOBS)
	$(COMPARE) --program "qemu-aarch64 -L $(CURDIR)/build-aarch64/root $(CURDIR)/build-aarch64/lockstep"

lint: configure-tests
	@scripts/install-packages lint
	@echo clang-format-22; clang-format-22 --dry-run --Werror $(CXX_FILES)
	.venv/bin/ruff format --check $(PYTHON_FILES)
	.venv/bin/ruff check $(PYTHON_FILES)
	.venv/bin/mypy $(filter-out tests/%,$(PYTHON_FILES))
	@.venv/bin/python scripts/tidy.py --jobs $(JOBS) $(or $(FILES),$(CXX_FILES))

format:
	@scripts/install-packages lint
	@echo clang-format-22; clang-format-22 -i $(CXX_FILES)
	.venv/bin/ruff format $(PYTHON_FILES)

# A first build leaves the tests out, so that it does not need their packages.
configure:
	@scripts/install-packages build
	cmake --preset release $(if $(wildcard build/build.ninja),,-DLOCKSTEP_TESTS=OFF) $(QUICK) $(CMAKE_FLAGS)

configure-tests:
	@scripts/install-packages build test
	cmake --preset release -DLOCKSTEP_TESTS=ON -DLOCKSTEP_PYTHON=ON $(QUICK) $(CMAKE_FLAGS)
