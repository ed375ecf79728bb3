# `make` builds the compiler and its runtime under build/; the compiler works in place.

BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra $(WERROR)
DIALECT := -std=gnu11 -D_GNU_SOURCE

COMPILER_SOURCES := $(sort $(shell find src passes backends -name '*.c'))
GRAMMAR_OBJECTS := $(BUILD)/grammar/lexer.o $(BUILD)/grammar/parser.o
COMPILER_OBJECTS := $(COMPILER_SOURCES:%.c=$(BUILD)/%.o) $(GRAMMAR_OBJECTS)
COMPILER_INCLUDES := -Isrc -I. -Iruntime/include -I$(BUILD)
RUNTIME_SOURCES := $(sort $(shell find runtime -name '*.c'))
RUNTIME_OBJECTS := $(RUNTIME_SOURCES:%.c=$(BUILD)/%.o)
RUNTIME_INCLUDES := -Iruntime -Iruntime/include -I$(BUILD)

all: $(BUILD)/stencilc $(BUILD)/lib/libstencilc.a

$(BUILD)/stencilc: $(COMPILER_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lgmp -lm -o $@

$(BUILD)/lib/libstencilc.a: $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/runtime/%.o: runtime/%.c
	@mkdir -p $(@D)
	$(CC) $(DIALECT) $(WARNINGS) $(CFLAGS) -fPIC $(RUNTIME_INCLUDES) -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(DIALECT) $(WARNINGS) $(CFLAGS) $(COMPILER_INCLUDES) -MMD -MP -c $< -o $@

clean:
	rm -rf $(BUILD)

-include $(COMPILER_OBJECTS:.o=.d) $(RUNTIME_OBJECTS:.o=.d)

.PHONY: all clean
