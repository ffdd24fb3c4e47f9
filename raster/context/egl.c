#include "raster/context/context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16 };

#define EGL_FUNCTIONS(X) \
    X(eglBindAPI)        \
    X(eglCreateContext)  \
    X(eglDestroyContext) \
    X(eglGetCurrentContext) X(eglGetPlatformDisplay) X(eglGetProcAddress) X(eglInitialize) X(eglMakeCurrent)

struct egl {
    struct {
        EGL_FUNCTIONS(WER_DYNLIB_FIELD)
    } api;
    EGLDisplay display;
    EGLContext context;
};

static bool make_current(void *state)
{
    const struct egl *egl = state;
    return egl->api.eglGetCurrentContext() == egl->context ||
           egl->api.eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl->context);
}

// The display stays initialised: other contexts in the process share it.
static void drop_context(struct egl *egl)
{
    if (egl->context == EGL_NO_CONTEXT)
        return;
    egl->api.eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    egl->api.eglDestroyContext(egl->display, egl->context);
    egl->context = EGL_NO_CONTEXT;
}

static void destroy(void *state)
{
    drop_context(state);
    free(state);
}

static bool try_display(struct wer_context *context, EGLenum platform, void *native, enum wer_device device,
                        struct wer_error *err)
{
    static const EGLint core_3_3[] = { EGL_CONTEXT_MAJOR_VERSION,
                                       3,
                                       EGL_CONTEXT_MINOR_VERSION,
                                       3,
                                       EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                       EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                       EGL_NONE };
    struct egl *egl = context->state;
    egl->display = egl->api.eglGetPlatformDisplay(platform, native, NULL);
    if (egl->display == EGL_NO_DISPLAY || !egl->api.eglInitialize(egl->display, NULL, NULL) ||
        !egl->api.eglBindAPI(EGL_OPENGL_API))
        return false;
    egl->context = egl->api.eglCreateContext(egl->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_3_3);
    if (egl->context != EGL_NO_CONTEXT && make_current(egl) &&
        wer_context_adopt(context, egl->api.eglGetProcAddress, device, err))
        return true;
    drop_context(egl);
    return false;
}

// The surfaceless platform takes one device of its own choosing. Others, and NVIDIA's, must be asked for.
static bool try_devices(struct wer_context *context, enum wer_device device, struct wer_error *err)
{
    const struct egl *egl = context->state;
    PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)egl->api.eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)egl->api.eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list || !describe || !list(MAX_DEVICES, devices, &count))
        return false;
    for (int i = 0; i < count; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        bool software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (software == (device == WER_DEVICE_CPU) &&
            try_display(context, EGL_PLATFORM_DEVICE_EXT, devices[i], device, err))
            return true;
    }
    return false;
}

bool wer_egl_open(struct wer_context *context, enum wer_device device, struct wer_error *err)
{
    static const char *const names[] = { EGL_FUNCTIONS(WER_DYNLIB_NAME) NULL };
    struct egl *egl = calloc(1, sizeof(*egl));
    if (!egl)
        return wer_fail_memory(err);
    *context = (struct wer_context){
        .backend = "egl", .state = egl, .make_current = make_current, .destroy = destroy
    };
    wer_set_error(err, WER_E_SYSTEM, "no driver gave a context");
    if (wer_dynlib_load("libEGL.so.1", names, &egl->api, err) &&
        ((device != WER_DEVICE_CPU && try_devices(context, WER_DEVICE_GPU, err)) ||
         try_display(context, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, device, err) ||
         (device != WER_DEVICE_GPU && try_devices(context, WER_DEVICE_CPU, err))))
        return true;
    wer_context_close(context);
    return false;
}
