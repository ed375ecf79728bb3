# make                the compiler and its runtime, under build/; the compiler works in place
# make demo           a seismic shot, with pictures
# make test           every test
# make lint           formatters and static checks
# make bench          timings
# make update-golden  rewrites the expected outputs in test/golden
# demo, test, lint and bench first install the Debian packages that they lack.

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
LLVM ?= $(lastword $(sort $(patsubst %/include/clang-c,%,$(wildcard /usr/lib/llvm-*/include/clang-c))))

DIALECT := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra
RUNTIME_FLAGS := $(DIALECT) -fPIC -Iruntime -Iruntime/include -I$(BUILD)
COMPILER_FLAGS := $(DIALECT) -Isrc -I. -Iruntime -Iruntime/include -I$(BUILD) \
  -isystem $(LLVM)/include -DLIBCLANG_PATH='"$(LLVM)/lib/libclang.so"'
LIBRARIES := -Wl,--as-needed -lgmp -lOpenCL -lpng -ldl -lm -pthread

sources_in = $(sort $(shell find $(wildcard $(1)) -name '*.c'))
objects_of = $(1:%.c=$(BUILD)/%.o)

COMPILER_SOURCES := $(call sources_in,src passes backends)
RUNTIME_SOURCES := $(call sources_in,runtime)
UNIT_SOURCES := $(sort $(wildcard test/unit/*_test.c))

MAIN_OBJECT := $(BUILD)/src/driver/main.o
GRAMMAR_OBJECTS := $(BUILD)/grammar/lexer.o $(BUILD)/grammar/parser.o
COMPILER_OBJECTS := $(call objects_of,$(COMPILER_SOURCES)) $(GRAMMAR_OBJECTS)
RUNTIME_OBJECTS := $(call objects_of,$(RUNTIME_SOURCES))
CORE_OBJECTS := $(filter $(BUILD)/runtime/core/% $(BUILD)/runtime/schedule/%,$(RUNTIME_OBJECTS))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)

STENCILC := $(BUILD)/stencilc
COMPILER_LIBRARY := $(BUILD)/compiler.a
RUNTIME_LIBRARY := $(BUILD)/lib/libstencilc.a
HEADERS := $(patsubst runtime/%,$(BUILD)/%,$(shell find runtime/include -name '*.h'))
GRAMMAR_HEADERS := $(BUILD)/grammar/lexer.h $(BUILD)/grammar/parser.h
EMBEDDED := $(patsubst %,$(BUILD)/embedded/%.inc,$(notdir $(wildcard runtime/opencl/*.cl \
  $(addprefix runtime/include/stencilc/,scalar.h device.h bricks.h device_lanes.h device_vector.h \
  device_stream.h))))

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.PHONY: all clean

all: $(STENCILC) $(RUNTIME_LIBRARY) $(HEADERS)

clean:
	rm -rf $(BUILD)

# The compiler

$(STENCILC): $(MAIN_OBJECT) $(COMPILER_LIBRARY) $(RUNTIME_LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(COMPILER_LIBRARY): $(filter-out $(MAIN_OBJECT),$(COMPILER_OBJECTS))
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/%.o: %.c | $(EMBEDDED)
	@mkdir -p $(@D)
	$(CC) $(COMPILER_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(filter $(BUILD)/src/front/%,$(COMPILER_OBJECTS)): | $(GRAMMAR_HEADERS)

$(GRAMMAR_OBJECTS): %.o: %.c | $(GRAMMAR_HEADERS)
	$(CC) $(COMPILER_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/grammar/parser.c $(BUILD)/grammar/parser.h &: grammar/parser.y
	@mkdir -p $(@D)
	bison -Wall -Werror=conflicts-sr -Werror=conflicts-rr --defines=$(@D)/parser.h -o $(@D)/parser.c $<

$(BUILD)/grammar/lexer.c $(BUILD)/grammar/lexer.h &: grammar/lexer.l
	@mkdir -p $(@D)
	flex --header-file=$(@D)/lexer.h -o $(@D)/lexer.c $<

# A file as a C initialiser: one string literal and a comma for each line.
define embed
@mkdir -p $(@D)
sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n",/' $< > $@
endef

$(filter %.h.inc,$(EMBEDDED)): $(BUILD)/embedded/%.inc: runtime/include/stencilc/%
	$(embed)

$(filter %.cl.inc,$(EMBEDDED)): $(BUILD)/embedded/%.inc: runtime/opencl/%
	$(embed)

# The runtime

$(RUNTIME_LIBRARY): $(BUILD)/runtime/core.o $(filter-out $(CORE_OBJECTS),$(RUNTIME_OBJECTS))
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $^

# What every program needs is one member, so that `stencilc flags` can ask for it by one symbol and
# the library may come before the sources on a command line.
$(BUILD)/runtime/core.o: $(CORE_OBJECTS)
	$(LD) -r $^ -o $@

$(BUILD)/runtime/%.o: runtime/%.c | $(EMBEDDED)
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/include/%.h: runtime/include/%.h
	@mkdir -p $(@D)
	cp $< $@

# Commands that install packages. A second make does their work, on every core, and so sees what was
# installed.

AGAIN = $(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
DEMO := $(BUILD)/demo

.PHONY: demo test lint bench

demo:
	@.ci/install-packages build
	+@$(AGAIN) --silent all
	@mkdir -p $(DEMO)
	$(STENCILC) run docs/examples/shot.stn --profile \
	  --plot vp=$(DEMO)/earth.png --plot wavefield=$(DEMO)/wavefield.png --plot traces=$(DEMO)/traces.png
	@echo Pictures: $(DEMO)/earth.png $(DEMO)/wavefield.png $(DEMO)/traces.png

test:
	@.ci/install-packages build test
	+@$(AGAIN) --silent --output-sync --keep-going $(TESTS)

lint:
	@.ci/install-packages build lint
	+@$(AGAIN) --silent --output-sync --keep-going $(LINTS)

bench:
	@.ci/install-packages build test
	+@$(AGAIN) --silent all
	$(PYTHON) test/bench/run.py $(STENCILC)
	$(PYTHON) test/bench/gpu.py $(STENCILC)

# Tests. Each of these is also a target: `make test-golden`, `make test-unit-driver`.

UNIT_RUNS := $(UNIT_SOURCES:test/unit/%_test.c=test-unit-%)
CLI_RUNS := $(patsubst test/cli/%.py,test-cli-%,$(sort $(wildcard test/cli/*.py)))
TESTS := $(UNIT_RUNS) test-golden test-api $(CLI_RUNS) test-models test-random test-sanitized
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: $(TESTS) update-golden sanitized

$(TESTS): export STENCILC_CACHE := $(abspath $(BUILD))/cache
$(TESTS): export OMP_WAIT_POLICY := passive
$(TESTS): export PYTHONDONTWRITEBYTECODE := 1

$(UNIT_TESTS): %: %.o $(COMPILER_LIBRARY) $(RUNTIME_LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka $(LIBRARIES) -o $@

$(UNIT_TESTS:=.o): | $(GRAMMAR_HEADERS)

$(UNIT_RUNS): test-unit-%: $(BUILD)/test/unit/%_test
	$< > $<.log 2>&1 || { cat $<.log; false; }
	@echo "$@: $$(tail -n 1 $<.log)"

$(CLI_RUNS): test-cli-%: all
	@echo $@
	$(PYTHON) test/cli/$*.py $(STENCILC)

test-api: all
	@echo $@
	test/api/run $(STENCILC)

test-golden test-models test-random: test-%: all
	@echo $@
	$(PYTHON) test/$*/run.py $(STENCILC)

test-sanitized: all sanitized
	@echo $@
	$(PYTHON) test/sanitized/run.py $(STENCILC) $(BUILD)/sanitized/stencilc

sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' all

update-golden: all
	$(PYTHON) test/golden/run.py $(STENCILC) --update

# Linters. Each of these is also a target: `make lint-format`, `make tidy/src/driver/run.c`.

C_FILES := $(sort $(shell find grammar src passes backends runtime test -path test/golden -prune -o \
  -name '*.[ch]' -print -o -name '*.cl' -print))
TIDY_RUNS := $(addprefix tidy/,$(filter %.c,$(C_FILES)))
PYTHON_FOLDERS := $(sort $(dir $(shell find test -name '*.py')))
LINTS := lint-format lint-python lint-gcc lint-clang lint-tidy
VENV := $(BUILD)/venv

.PHONY: $(LINTS) $(TIDY_RUNS) objects

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-gcc:
	$(MAKE) BUILD=$(BUILD)/gcc CC=gcc CFLAGS='-O2 -Werror' objects

lint-clang:
	$(MAKE) BUILD=$(BUILD)/clang CC=clang CFLAGS='-O0 -Werror' objects

objects: $(COMPILER_OBJECTS) $(RUNTIME_OBJECTS) $(UNIT_TESTS:=.o)

lint-tidy: $(TIDY_RUNS)

# The analyzer's own limit on paths for each function would take it minutes.
$(TIDY_RUNS): tidy/%: | $(GRAMMAR_HEADERS) $(EMBEDDED)
	clang-tidy --quiet $* -- $(COMPILER_FLAGS) -fno-caret-diagnostics \
	  -Xclang -analyzer-config -Xclang max-nodes=30000

# Scripts in different folders share names, so mypy takes one folder at a time.
lint-python: $(VENV)/ready
	$(VENV)/bin/ruff check --quiet --no-cache test
	for folder in $(PYTHON_FOLDERS); do \
	  MYPYPATH=test $(VENV)/bin/mypy --no-error-summary --cache-dir=$(VENV)/cache \
	    $$folder*.py || exit; \
	done

$(VENV)/ready:
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0 numpy
	touch $@

-include $(COMPILER_OBJECTS:.o=.d) $(RUNTIME_OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
