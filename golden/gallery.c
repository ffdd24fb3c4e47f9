#include "golden/gallery.h"

#include "golden/disk.h"
#include "golden/names.h"
#include "golden/page.h"

#include <string.h>

static const char *title_of(const cJSON *row)
{
    return wer_json_string(row, wer_json_text(row, "title") ? "title" : "name");
}

// A wallpaper's clip is its own picture, unless it is a video.
static const char *picture_of(const cJSON *row)
{
    return wer_json_string(row, wer_json_text(row, "poster") ? "poster" : "file");
}

static void print_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    wer_print_markup(out, value);
    fputc('"', out);
}

static void print_card(FILE *out, const cJSON *row)
{
    const char *file = wer_json_text(row, "file"), *status = wer_json_string(row, "status");
    fputs("<figure>", out);
    if (wer_json_text(row, "poster")) {
        fputs("<video controls loop preload=\"none\"", out);
        print_attribute(out, "poster", picture_of(row));
        print_attribute(out, "src", file);
        fputs("></video>", out);
    } else if (file) {
        fputs("<img loading=\"lazy\" alt=\"\"", out);
        print_attribute(out, "src", file);
        fputc('>', out);
    } else {
        fputs("<div class=\"absent\">no clip</div>", out);
    }
    fputs("<figcaption><a", out);
    if (file)
        print_attribute(out, "href", file);
    fputc('>', out);
    wer_print_markup(out, title_of(row));
    fputs("</a> ", out);
    if (strcmp(status, "done") != 0) {
        fputs("<span class=\"status\"", out);
        print_attribute(out, "data-status", status);
        fputc('>', out);
        wer_print_markup(out, status);
        fputs("</span>", out);
    }
    fputs("<small>", out);
    wer_print_markup(out, wer_json_string(row, "name"));
    if (file)
        fprintf(out, " · %.0f×%.0f · %.2f MB", wer_json_number(row, "width"), wer_json_number(row, "height"),
                wer_json_number(row, "bytes") / 1e6);
    fputs("</small><small>", out);
    wer_print_markup(out, wer_json_string(row, "reason"));
    fputs("</small></figcaption></figure>\n", out);
}

static void print_page(FILE *out, const cJSON *scenes)
{
    wer_page_begin(out, "Wallpapers");
    fprintf(out, "<main class=\"sheet\"><h1>Wallpapers <small>%d</small></h1>\n<div class=\"gallery\">\n",
            cJSON_GetArraySize(scenes));
    for (const cJSON *row = scenes->child; row; row = row->next)
        print_card(out, row);
    fputs("</div></main>\n", out);
    wer_page_end(out);
}

static void print_table(FILE *out, const cJSON *scenes)
{
    fputs("| Wallpaper | Clip | Notes |\n|---|---|---|\n", out);
    for (const cJSON *row = scenes->child; row; row = row->next) {
        fputs("| ", out);
        wer_print_markdown(out, title_of(row));
        fputs(" | ", out);
        if (wer_json_text(row, "file"))
            fprintf(out, "[![clip](%s)](%s)", picture_of(row), wer_json_text(row, "file"));
        fputs(" | ", out);
        if (strcmp(wer_json_string(row, "status"), "done") != 0) {
            fprintf(out, "%s: ", wer_json_string(row, "status"));
            wer_print_markdown(out, wer_json_string(row, "reason"));
        }
        fputs(" |\n", out);
    }
}

static bool write_listing(const char *path, void (*print)(FILE *out, const cJSON *scenes),
                          const cJSON *scenes, struct wer_error *err)
{
    struct wer_staged file;
    bool ok = wer_staged_open(&file, path, err);
    if (ok)
        print(file.file, scenes);
    ok = ok && wer_staged_commit(&file, err);
    wer_staged_discard(&file);
    return ok;
}

bool wer_gallery_write(struct wer_arena *arena, const char *folder, const cJSON *scenes,
                       struct wer_error *err)
{
    return write_listing(wer_path(arena, folder, "index.html"), print_page, scenes, err) &&
           write_listing(wer_path(arena, folder, "index.md"), print_table, scenes, err);
}
