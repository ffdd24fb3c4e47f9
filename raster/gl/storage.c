#include "raster/gl/storage.h"

static GLenum bind(const struct wer_gl *gl, struct wer_target *target)
{
    GLenum kind = target->volume ? GL_TEXTURE_3D : GL_TEXTURE_2D;
    if (!target->texture)
        gl->glGenTextures(1, &target->texture);
    gl->glActiveTexture(GL_TEXTURE0 + WER_UPLOAD_UNIT);
    gl->glBindTexture(kind, target->texture);
    return kind;
}

void wer_gl_upload(const struct wer_gl *gl, struct wer_target *target, int level,
                   const struct wer_image *image, const int size[2], int depth)
{
    static const GLint formats[] = {
        [WER_RGBA8] = GL_RGBA8,     [WER_RG8] = GL_RG8,     [WER_R8] = GL_R8,
        [WER_RGBA16F] = GL_RGBA16F, [WER_RG16F] = GL_RG16F, [WER_R16F] = GL_R16F
    };
    static const GLenum layouts[] = { [1] = GL_RED, [2] = GL_RG, [4] = GL_RGBA };
    GLenum kind = bind(gl, target), layout = layouts[wer_format_channels(image->format)];
    GLenum type = wer_format_is_float(image->format) ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE;
    gl->glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->glPixelStorei(GL_UNPACK_ROW_LENGTH, image->width);
    gl->glTexParameteri(kind, GL_TEXTURE_MAX_LEVEL, level);
    if (level == 0) // or the driver sets memory aside for mips
        gl->glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    if (target->volume)
        gl->glTexImage3D(kind, level, formats[image->format], size[0], size[1], depth, 0, layout, type,
                         image->pixels);
    else
        gl->glTexImage2D(kind, level, formats[image->format], size[0], size[1], 0, layout, type,
                         image->pixels);
    target->mipmapped = level > 0;
}

void wer_gl_make_mips(const struct wer_gl *gl, struct wer_target *target)
{
    GLenum kind = bind(gl, target);
    gl->glTexParameteri(kind, GL_TEXTURE_MAX_LEVEL, 1000);
    gl->glGenerateMipmap(kind);
    target->mipmapped = true;
}

unsigned wer_gl_framebuffer(const struct wer_gl *gl, struct wer_target *target)
{
    if (target->framebuffer)
        return target->framebuffer;
    if (!target->texture)
        wer_gl_upload(gl, target, 0, &(struct wer_image){ .format = target->format }, target->size, 1);
    gl->glGenFramebuffers(1, &target->framebuffer);
    gl->glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl->glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
    return gl->glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ? target->framebuffer : 0;
}

void wer_gl_destroy_target(const struct wer_gl *gl, struct wer_target *target)
{
    gl->glDeleteFramebuffers(1, &target->framebuffer);
    gl->glDeleteTextures(1, &target->texture);
}
