// Loads a shared library on first use, so that commands that do not need it start quickly.
//
// List the functions in an X-macro; WER_DYNLIB_FIELD makes a table of pointers with their real types, and
// WER_DYNLIB_NAME the matching list of names.
#pragma once

#include "core/base/error.h"

#define WER_DYNLIB_FIELD(function) __typeof__(function) *(function);
#define WER_DYNLIB_NAME(function) #function,

// Fills `table`, a struct of function pointers, from a NULL-terminated list of names. The library stays
// loaded: GL drivers and libav leave threads and exit handlers behind.
bool wer_dynlib_load(const char *soname, const char *const *names, void *table, struct wer_error *err);
