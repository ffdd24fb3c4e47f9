# How a source is compiled and a program linked. CC, CPPFLAGS, CFLAGS, LDFLAGS and LDLIBS are the user's.

CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config

# scripts/configure writes these. They are read when a recipe runs, by which time they are there.
# Each is stripped, since make 4.3 sometimes keeps a file's last newline, which would end the command.
CONFIG := $(addprefix $(BUILD)/config/,cflags libs versions)
LIBS = $(strip $(file <$(BUILD)/config/libs) $(LDLIBS))

# Without contraction, and with one kind of char, arithmetic gives the same bits on every CPU. The headers in
# core/base/pinned stand in for <math.h> and cglm's, to the same end.
LANGUAGE = -std=gnu11 -D_GNU_SOURCE -I. -Iinclude -pthread -ffp-contract=off -fno-math-errno -fsigned-char \
    -fPIC -fno-semantic-interposition $(strip $(file <$(BUILD)/config/cflags) $(CPPFLAGS)) -Icore/base/pinned
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef -Wpointer-arith \
    -Wfloat-conversion -Wwrite-strings
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

.PHONY: configure
$(CONFIG): configure ;
configure:
	@$(foreach name,CC CPPFLAGS CFLAGS LDFLAGS LDLIBS PKG_CONFIG,$(name)='$(subst ','\'',$($(name)))') \
	    scripts/configure $(BUILD)/config

$(BUILD)/%.o: %.c mk/compile.mk $(CONFIG)
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<
