# make demo          install what is missing, build, and render the example to build/demo.mp4
# make test          install what is missing, build, and run the tests
# make               build build/werender
# make lint          formatting, static analysis and a strict compile
# make bench         time LIBRARY's scenes, against the program BASELINE if given; bench/run lists the settings
# make bench-parts   time each of bench/features, and compare and regress
# make install       install under PREFIX and DESTDIR; also `make uninstall` and `make deb`
# make bundle        make a download that runs on any Linux with nothing installed
# make showcase      render the README's clips
#
# mk/checks.mk and mk/systems.mk have the checks that take longer.

SHELL := bash
BUILD ?= build
LIBRARY ?= $(firstword $(wildcard ../shared/corpus/scenes) examples)

# $(call files,FOLDERS,PATTERN): at any depth.
files = $(sort $(shell find $(wildcard $(1)) -type f -name '$(2)'))

LIBRARY_FOLDERS := core raster encode clip batch golden
LIBRARY_SOURCES := $(call files,$(LIBRARY_FOLDERS),*.c)
CLI_SOURCES := $(filter-out cli/manual/%,$(call files,cli,*.c))
SUPPORT_SOURCES := $(call files,tests/support,*.c)
SOURCES := $(LIBRARY_SOURCES) $(call files,cli tests examples/programs mk,*.c)
HEADERS := $(call files,$(LIBRARY_FOLDERS) cli include tests,*.h)
FRAGMENTS := $(call files,$(LIBRARY_FOLDERS),*.inc)
SCRIPTS := .ci/run $(call files,scripts tests bench,*.sh) $(shell grep -lrs '^\#!/usr/bin/env bash' scripts tests bench)
TESTS := $(patsubst %.c,$(BUILD)/%,$(call files,tests,test_*.c))
SCRIPT_TESTS := $(filter $(SCRIPTS),$(call files,tests,test_*))

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES)) $(BUILD)/assets.o
# Packages must be there before make looks at any source, so these targets build in a second run.
again = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all demo test lint lint-files bench bench-parts showcase format clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/werender

include mk/compile.mk mk/glslang.mk

# Only the shader compiler's own program links these.
$(BUILD)/werender-glslang: private LIBS += $(strip $(file <$(BUILD)/config/shader-libs)) -lm

demo:
	@scripts/install-packages build
	@+$(again) all
	$(BUILD)/werender pack examples/aurora -o $(BUILD)/scene.pkg
	$(BUILD)/werender $(BUILD)/scene.pkg --frames 300 -o $(BUILD)/demo.mp4

test:
	@scripts/install-packages build test
	@+$(again) installable $(TESTS)
	@WERENDER=$(BUILD)/werender tests/run $(TESTS) $(SCRIPT_TESTS)

lint:
	@scripts/install-packages build test lint
	@clang-format --dry-run -Werror $(SOURCES) $(HEADERS) $(FRAGMENTS)
	scripts/check-layers
	shellcheck -x $(SCRIPTS)
	@[[ node_modules -nt package-lock.json ]] || npm ci --silent
	npx eslint assets
	npx tsc -p assets/script && npx tsc -p assets/pages
	@+$(again) lint-files

lint-files: $(patsubst %,$(BUILD)/lint/%.ok,$(SOURCES) $(HEADERS))

bench:
	@scripts/install-packages build bench
	@+$(again) all
	@bench/run $(BUILD)/werender $(LIBRARY)

bench-parts:
	@scripts/install-packages build bench
	@+$(again) all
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
	@$(LINK) -o $@ $^ $(LIBS)

# Tests leave off the last fields of their tables' rows, of which Clang warns.
$(BUILD)/tests/%.o: WARNINGS += -Wno-missing-field-initializers

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(call objects,$(SUPPORT_SOURCES)) $(BUILD)/libwerender.a
	@echo "link $@"
	@$(LINK) $(WRAPS) -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs cmocka libpng)

$(BUILD)/libwerender.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/assets.o: scripts/embed-assets core/format/builtin.h $(shell find assets) $(CONFIG)
	@mkdir -p $(@D)
	@echo "embed assets"
	@scripts/embed-assets >$(BUILD)/assets.c
	@$(CC) $(LANGUAGE) $(CFLAGS) -c -o $@ $(BUILD)/assets.c

$(BUILD)/lint/%.c.ok: %.c $(HEADERS) .clang-tidy $(CONFIG)
	@mkdir -p $(@D)
	@echo "lint $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) -Werror -O2 -c -o /dev/null $<
	@clang-tidy --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

# Each header must compile alone.
$(BUILD)/lint/%.h.ok: %.h $(HEADERS) $(CONFIG)
	@mkdir -p $(@D)
	@echo '#include "$<"' | $(CC) $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only -x c -
	@touch $@

include mk/checks.mk mk/install.mk mk/systems.mk mk/same.mk

-include $(patsubst %.c,$(BUILD)/%.d,$(SOURCES))
