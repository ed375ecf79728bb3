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

DIALECT := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra $(WERROR)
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
  $(addprefix runtime/include/stencilc/,scalar.h device.h device_vector.h))))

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

# Tests

$(UNIT_TESTS): %: %.o $(COMPILER_LIBRARY) $(RUNTIME_LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka $(LIBRARIES) -o $@

-include $(COMPILER_OBJECTS:.o=.d) $(RUNTIME_OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
