#include "core/base/dynlib.h"

#include <dlfcn.h>
#include <string.h>

bool wer_dynlib_load(const char *soname, const char *const *names, void *table, struct wer_error *err)
{
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return wer_fail(err, WER_E_SYSTEM, "%s", dlerror());
    for (size_t i = 0; names[i]; i++) {
        void *function = dlsym(library, names[i]);
        if (!function)
            return wer_fail(err, WER_E_SYSTEM, "%s has no %s", soname, names[i]);
        memcpy((char *)table + i * sizeof(function), &function, sizeof(function));
    }
    return true;
}
