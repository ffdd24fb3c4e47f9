// What the parts of the .mdl reader share. Like the cursor's, their failure is sticky: a parser reads on, and
// its caller asks wer_mdl_is_whole() once.
#pragma once

#include "core/base/cursor.h"
#include "core/format/mdl.h"

struct wer_mdl_reader {
    struct wer_cursor in;
    struct wer_arena *arena;
    struct wer_mdl *mdl;
    int version; // of the file, or of the section being read
    struct wer_error *err;
    bool failed; // `err` says why
};

// Notes the first fault, and makes every later read give nothing.
void wer_mdl_refuse(struct wer_mdl_reader *r, const char *format, ...) WER_PRINTF(2, 3);
bool wer_mdl_is_whole(struct wer_mdl_reader *r);

unsigned wer_mdl_u8(struct wer_mdl_reader *r);
unsigned wer_mdl_u16(struct wer_mdl_reader *r);
uint64_t wer_mdl_u64(struct wer_mdl_reader *r);
const char *wer_mdl_string(struct wer_mdl_reader *r);
struct wer_bytes wer_mdl_blob(struct wer_mdl_reader *r);
mat4s wer_mdl_matrix(struct wer_mdl_reader *r);

// A count of things that each take at least `size` of the bytes that are left. 0 if it is refused.
int wer_mdl_count(struct wer_mdl_reader *r, uint32_t count, size_t size, const char *what);

// An index into `count` things. 0 if it is refused.
int wer_mdl_index(struct wer_mdl_reader *r, uint32_t index, int count, const char *what);

// An aligned copy of a blob that must hold `size` bytes. NULL if it is refused.
void *wer_mdl_array(struct wer_mdl_reader *r, size_t size, const char *what);

void wer_mdl_read_mesh(struct wer_mdl_reader *r, uint32_t format, int skins, struct wer_mdl_mesh *mesh);
void wer_mdl_check_mesh(struct wer_mdl_reader *r, struct wer_mdl_mesh *mesh); // once all else is read

void wer_mdl_read_skeleton(struct wer_mdl_reader *r);
void wer_mdl_read_attachments(struct wer_mdl_reader *r);
void wer_mdl_read_morphs(struct wer_mdl_reader *r);
void wer_mdl_read_clips(struct wer_mdl_reader *r);
