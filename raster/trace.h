// Runs a plan one step at a time, and shows the pictures to an observer.
#pragma once

#include "raster/gl/run.h"
#include "werender/trace.h"

bool wer_run_observed(struct wer_runner *runner, const struct wer_graph *graph,
                      const struct wer_observer *observer, struct wer_error *err);
