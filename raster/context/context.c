#include "raster/context/context.h"

#include <string.h>

static bool is_software(const char *renderer)
{
    return strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe") || strstr(renderer, "SwiftShader");
}

bool wer_context_adopt(struct wer_context *context, void (*(*find)(const char *name))(void),
                       enum wer_device device, struct wer_error *err)
{
    static const char *const names[] = { WER_GL_FUNCTIONS(WER_DYNLIB_NAME) };
    for (int i = 0; i < WER_COUNT(names); i++) {
        void (*function)(void) = find(names[i]);
        if (!function)
            return wer_fail(err, WER_E_SYSTEM, "the driver has no %s", names[i]);
        memcpy((char *)&context->gl + i * sizeof(function), &function, sizeof(function));
    }
    context->device = (const char *)context->gl.glGetString(GL_RENDERER);
    if (!context->device)
        return wer_fail(err, WER_E_SYSTEM, "the driver does not answer");
    context->software = is_software(context->device);
    if (device != WER_DEVICE_AUTO && context->software != (device == WER_DEVICE_CPU))
        return wer_fail(err, WER_E_SYSTEM, "found only %s", context->device);
    return true;
}

bool wer_context_open(struct wer_context *context, enum wer_backend backend, enum wer_device device,
                      struct wer_error *err)
{
    struct wer_error egl = { .message = "not tried" }, osmesa = { .message = "not tried" };
    if (backend != WER_BACKEND_OSMESA && wer_egl_open(context, device, &egl))
        return true;
    if (backend != WER_BACKEND_EGL && wer_osmesa_open(context, device, &osmesa))
        return true;
    const char *remedy = device == WER_DEVICE_GPU        ? "your GPU's EGL driver, or choose --device cpu"
                         : backend == WER_BACKEND_OSMESA ? "libosmesa6"
                                                         : "libegl1, libegl-mesa0 and libgl1-mesa-dri";
    return wer_fail(err, WER_E_SYSTEM, "no OpenGL 3.3 context: install %s (EGL: %s; OSMesa: %s)", remedy,
                    egl.message, osmesa.message);
}

void wer_context_close(struct wer_context *context)
{
    if (context->state)
        context->destroy(context->state);
    *context = (struct wer_context){ 0 };
}
