// Controllers, which move objects by keys. One does nothing by itself: it only adds up the translation,
// rotation and scale of the key events that it is handed.
#pragma once

#include "werender/status.h"

#ifdef __cplusplus
extern "C" {
#endif

enum wer_key {
    //             an object with a facing   any other
    WER_KEY_Q,     // smaller                smaller
    WER_KEY_E,     // larger                 larger
    WER_KEY_W,     // forward                along -z
    WER_KEY_S,     // back                   along +z
    WER_KEY_A,     // turn left              turn left about y
    WER_KEY_D,     // turn right             turn right about y
    WER_KEY_LEFT,  // roll left              along -x
    WER_KEY_RIGHT, // roll right             along +x
    WER_KEY_UP,    // nose up                along +y
    WER_KEY_DOWN,  // nose down              along -y

    // These choose the active controller, in the order of binding. At first it is the first.
    WER_KEY_1,
    WER_KEY_2,
    WER_KEY_3,
    WER_KEY_4,
    WER_KEY_5,
    WER_KEY_6,
    WER_KEY_7,
    WER_KEY_8,
    WER_KEY_9,
    WER_KEY_0,
    WER_KEYS
};

// At a speed of 1, a key held for a second moves one unit (100 in a 2D scene), turns by 90 degrees, or
// doubles or halves the size.
struct wer_key_event {
    enum wer_key key;
    float seconds;
};

// The first three act on top of the object's own origin, scale and angles.
struct wer_controller_opts {
    float offset[3];   // 0
    float scale[3];    // 1
    float rotation[3]; // 0: degrees about x, then y, then z
    float speed;       // 1
    float facing[3];   // 0 for none; else the way that the object looks, in its own space, whose y is up
};

struct wer_controller_opts wer_controller_defaults(void);

// "Q", "left", "1" and so on, in either case. -1 for any other name.
int wer_key_named(const char *name);

#ifdef __cplusplus
}
#endif
