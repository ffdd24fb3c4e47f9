// The streams that a vertex can have, and the names that shaders know them by.
#pragma once

enum wer_attribute {
    WER_ATTRIBUTE_POSITION,
    WER_ATTRIBUTE_UV,
    WER_ATTRIBUTE_COLOUR,
    WER_ATTRIBUTE_NORMAL,
    WER_ATTRIBUTE_TANGENT,
    WER_ATTRIBUTE_UV1,
    WER_ATTRIBUTE_UV2,
    WER_ATTRIBUTES
};

// Where an attribute lies within a vertex, in floats. A width of 0: the vertex lacks it.
struct wer_stream {
    int offset, width;
};

// -1 for a name that no stream has; it reads zeros.
int wer_attribute_find(const char *name);

// The four floats that a shader reads where the geometry lacks the stream.
const float *wer_attribute_default(enum wer_attribute attribute);
