#include "cli/options.h"

const struct choice encoding_options[] = {
    { "shot", "FILE", ENCODERS | COMMAND_TRACE, TEXT, AT(scene.shot),
      "camera moves, tweens, clicks and keys, as JSON" },
    { "loop", NULL, ENCODERS, SET, AT(clip.loop), "make the last frame lead into the first" },
    { "audio", "FILE", ENCODERS, TEXT, AT(scene.audio),
      "play this instead of the scene's sounds; it drives visualisers" },
    { "mute", NULL, ENCODERS, SET, AT(clip.mute), "write no sound track" },
    { "codec", "NAME", ENCODERS, TEXT, AT(encoding.codec),
      "h264, hevc, vp9, av1, ffv1, h264_nvenc or hevc_nvenc (h264; vp9 in WebM)" },
    { "crf", "N", ENCODERS, NUMBER, AT(encoding.crf),
      "quality; lower is better (18, or the like for the codec)" },
    { "preset", "NAME", ENCODERS, TEXT, AT(encoding.preset),
      "effort, by x264's names: ultrafast to veryslow (veryfast)" },
    { "pix-fmt", "NAME", ENCODERS, TEXT, AT(encoding.pixel_format),
      "such as yuv420p10le for dark fog, or yuv444p for pixel art (yuv420p)" },
    { "max-size", "BYTES", ENCODERS, BYTES, AT(clip.max_bytes), "fit the clip under a size, such as 5M" },
    { "sheet", "FILE", COMMAND_RENDER, TEXT, AT(clip.sheet), "also write a contact sheet, as PNG" },
    { "fallback", "none|preview", ENCODERS, CHOICE, AT(clip.fallback),
      "what to show if a scene cannot be drawn, or is empty (none)" },
    { 0 },
};
