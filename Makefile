# make demo          install what is missing, build, and render the example to build/demo.mp4
# make test          install what is missing, build, and run the tests
# make               build build/werender
# make lint          formatting, static analysis and a strict compile
# make bench         time each scene of LIBRARY under each plan, then each of bench/features
# make install       install under PREFIX and DESTDIR; also `make uninstall` and `make deb`
# make showcase      render the README's clips
#
# mk/checks.mk has the checks that take longer.

SHELL := bash
BUILD ?= build
LIBRARY ?= $(firstword $(wildcard ../shared/corpus/scenes) examples)
CFLAGS ?= -O3 -g

# Without contraction, arithmetic gives the same bits on every CPU.
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I. -Iinclude -pthread -ffp-contract=off -fno-math-errno \
    -fPIC -fno-semantic-interposition
LANGUAGE += $(addprefix -isystem /usr/include/,freetype2 harfbuzz webkitgtk-4.1)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef -Wpointer-arith \
    -Wfloat-conversion -Wwrite-strings

# Debian 12's libshaderc.so does not link, so the shader compiler is linked statically.
SHADER_LIBS := -lshaderc_combined -lglslang -lMachineIndependent -lGenericCodeGen -lOSDependent -lOGLCompiler \
    -lHLSL -lSPIRV -lSPIRV-Tools-opt -lSPIRV-Tools
LIBS := -Wl,--start-group $(SHADER_LIBS) -Wl,--end-group -lspirv-cross-c-shared -lstdc++ \
    -lcjson -ldeflate -llz4 -lpng -lstb -lturbojpeg -lunistring -lxxhash -lm -pthread

LIBRARY_SOURCES := $(sort $(shell find core raster encode golden -name '*.c'))
CLI_SOURCES := $(wildcard cli/*.c)
SUPPORT_SOURCES := $(wildcard tests/support/*.c)
TEST_SOURCES := $(wildcard tests/*.c)
SOURCES := $(LIBRARY_SOURCES) $(CLI_SOURCES) $(SUPPORT_SOURCES) $(TEST_SOURCES) tests/fuzz/fuzzer.c \
    cli/manual/main.c $(wildcard examples/programs/*.c)
HEADERS := $(shell find cli core raster encode golden include tests -name '*.h')
FRAGMENTS := $(shell find raster -name '*.inc')
SCRIPTS := .ci/run $(wildcard tests/support/*.sh) $(shell grep -lrs '^\#!/usr/bin/env bash' scripts tests bench)
TESTS := $(patsubst %.c,$(BUILD)/%,$(filter tests/test_%,$(TEST_SOURCES)))

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES)) $(BUILD)/assets.o
# Packages must be there before make looks at any source, so these targets build in a second run.
again = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all demo test lint lint-files bench showcase format clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/werender

demo:
	@scripts/install-packages build
	@+$(again) all
	$(BUILD)/werender pack examples/aurora -o $(BUILD)/scene.pkg
	$(BUILD)/werender $(BUILD)/scene.pkg --frames 300 -o $(BUILD)/demo.mp4

test:
	@scripts/install-packages build test
	@+$(again) installable $(TESTS)
	@WERENDER=$(BUILD)/werender tests/run $(TESTS) $(wildcard tests/test_cli*)

lint:
	@scripts/install-packages build test lint
	@clang-format --dry-run -Werror $(SOURCES) $(HEADERS) $(FRAGMENTS)
	shellcheck -x $(SCRIPTS)
	@command -v npm >/dev/null || scripts/install-packages node
	@[[ node_modules -nt package-lock.json ]] || npm ci --silent
	npx eslint assets
	npx tsc -p assets/script && npx tsc -p assets/pages
	@+$(again) lint-files

lint-files: $(patsubst %,$(BUILD)/lint/%.ok,$(SOURCES) $(HEADERS))

bench:
	@scripts/install-packages build bench
	@+$(again) all
	@bench/run $(BUILD)/werender $(LIBRARY)
	@set -e; for feature in bench/features/*; do $$feature $(BUILD)/werender; done
	@bench/nightly $(BUILD)/werender $(firstword $(LIBRARY))

showcase:
	@scripts/install-packages build
	@+$(again) all
	@scripts/showcase $(BUILD)/werender

format:
	@clang-format -i $(SOURCES) $(HEADERS) $(FRAGMENTS)

clean:
	rm -rf $(BUILD)

$(BUILD)/werender: $(call objects,$(CLI_SOURCES)) $(BUILD)/libwerender.a
	@echo "link $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(call objects,$(SUPPORT_SOURCES)) $(BUILD)/libwerender.a
	@echo "link $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

$(BUILD)/libwerender.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/assets.o: scripts/embed-assets core/format/builtin.h $(shell find assets)
	@mkdir -p $(@D)
	@echo "embed assets"
	@scripts/embed-assets >$(BUILD)/assets.c
	@$(CC) $(LANGUAGE) $(CFLAGS) -c -o $@ $(BUILD)/assets.c

$(BUILD)/lint/%.c.ok: %.c $(HEADERS) .clang-tidy
	@mkdir -p $(@D)
	@echo "lint $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) -Werror -O2 -c -o /dev/null $<
	@clang-tidy --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

# Each header must compile alone.
$(BUILD)/lint/%.h.ok: %.h $(HEADERS)
	@mkdir -p $(@D)
	@echo '#include "$<"' | $(CC) $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only -x c -
	@touch $@

include mk/checks.mk mk/install.mk

-include $(patsubst %.c,$(BUILD)/%.d,$(SOURCES))
