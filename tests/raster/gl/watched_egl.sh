# shellcheck shell=bash
# watch_egl FOLDER: builds watched_egl.c there, and has every later command load it as its EGL.
watch_egl() {
    REAL_EGL=$(realpath "$(${CC:-cc} -print-file-name=libEGL.so.1)")
    ${CC:-cc} -shared -fPIC -I. tests/raster/gl/watched_egl.c -o "$1/libEGL.so.1" -ldl
    export REAL_EGL LD_LIBRARY_PATH=$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}
