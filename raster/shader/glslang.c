#include "raster/shader/glslang.h"

#include "core/base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <shaderc/shaderc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WORKER_SOCKET = 3, MOST_STARTS = 5, MOST_OUTPUT = 16 * WER_MAX_SHADER_BYTES };

struct reply {
    size_t length;
    bool compiled;
};

static int64_t cpu_time_of(pid_t process)
{
    clockid_t clock;
    struct timespec time = { 0 };
    if (clock_getcpuclockid(process, &clock) == 0)
        clock_gettime(clock, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

// The parent's end of the socket times out every second, and it waits on for as long as the worker works.
static bool transfer(struct wer_glslang *end, bool sending, const void *data, size_t size)
{
    int64_t worked = -1;
    for (size_t done = 0; done < size;) {
        char *at = (char *)data + done;
        ssize_t moved = TEMP_FAILURE_RETRY(sending ? send(end->socket, at, size - done, MSG_NOSIGNAL)
                                                   : recv(end->socket, at, size - done, 0));
        if (moved < 0 && errno == EAGAIN) {
            int64_t before = worked;
            worked = cpu_time_of(end->worker);
            if (!(end->stuck = worked == before))
                continue;
        }
        if (moved <= 0)
            return false;
        done += moved;
    }
    return true;
}

// It holds none of the parent's files or locks, says nothing, and ends when the parent's end of the socket
// closes.
static void isolate(int socket)
{
    dup2(socket, WORKER_SOCKET);
    closefrom(WORKER_SOCKET + 1);
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream = 0; stream < WORKER_SOCKET; stream++)
        dup2(nowhere, stream);
    for (int number = 1; number < NSIG; number++)
        signal(number, number == SIGINT || number == SIGTERM || number == SIGHUP ? SIG_IGN : SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &(sigset_t){ 0 }, NULL);

    struct rlimit limit = { 0 };
    setrlimit(RLIMIT_CORE, &limit);
    rlim_t mapped = wer_memory_of(getpid()).mapped;
    if (mapped > 0 && getrlimit(RLIMIT_AS, &limit) == 0) {
        limit.rlim_cur = WER_MIN(limit.rlim_cur, mapped + ((rlim_t)WER_MAX_COMPILER_MEGABYTES << 20));
        setrlimit(RLIMIT_AS, &limit);
    }
}

static _Noreturn void serve(void)
{
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_source_language(options, shaderc_source_language_hlsl);
    shaderc_compile_options_set_auto_bind_uniforms(options, true);
    shaderc_compile_options_set_suppress_warnings(options);
    struct wer_glslang end = { .socket = WORKER_SOCKET };
    struct wer_glslang_job job = { 0 };

    for (char *text; transfer(&end, false, &job, sizeof(job)) && (text = malloc(job.length + 1)) &&
                     transfer(&end, false, text, job.length);
         free(text)) {
        setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = WER_MAX_COMPILER_SECONDS }, NULL);
        shaderc_compilation_result_t result =
            (job.only_expand ? shaderc_compile_into_preprocessed_text : shaderc_compile_into_spv)(
                compiler, text, job.length, job.is_vertex ? shaderc_vertex_shader : shaderc_fragment_shader,
                WER_UNIT_NAME, "main", options);
        bool compiled = shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success;
        const char *log = shaderc_result_get_error_message(result);
        struct reply reply = { compiled ? shaderc_result_get_length(result) : strnlen(log, MOST_OUTPUT),
                               compiled };
        if (transfer(&end, true, &reply, sizeof(reply)) && reply.length > 0)
            transfer(&end, true, compiled ? shaderc_result_get_bytes(result) : log, reply.length);
        shaderc_result_release(result);
    }
    _exit(0);
}

static bool start(struct wer_glslang *glslang, struct wer_error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return wer_fail(err, WER_E_SYSTEM, "cannot start the shader compiler: %s", strerror(errno));
    const struct timeval second = { .tv_sec = 1 };
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &second, sizeof(second));
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &second, sizeof(second));
    pid_t worker = fork();
    if (worker == 0) {
        isolate(ends[1]);
        serve();
    }
    int code = errno;
    close(ends[1]);
    if (worker < 0)
        close(ends[0]);
    *glslang = (struct wer_glslang){ .worker = WER_MAX(worker, 0), .socket = ends[0] };
    return worker > 0 || wer_fail(err, WER_E_SYSTEM, "cannot start the shader compiler: %s", strerror(code));
}

// Returns the signal that ended it.
static int stop(struct wer_glslang *glslang)
{
    int status = 0;
    if (glslang->worker > 0) {
        close(glslang->socket);
        kill(glslang->worker, SIGKILL);
        (void)TEMP_FAILURE_RETRY(waitpid(glslang->worker, &status, 0));
    }
    glslang->worker = 0;
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

void wer_glslang_stop(struct wer_glslang *glslang)
{
    stop(glslang);
}

static bool ask(struct wer_glslang *glslang, struct wer_arena *arena, struct wer_glslang_job job,
                const char *text, struct wer_bytes *output, struct wer_error *err)
{
    struct reply reply = { 0 };
    char *data = NULL;
    if (!glslang->worker && !start(glslang, err))
        return false;
    if (transfer(glslang, true, &job, sizeof(job)) && transfer(glslang, true, text, job.length) &&
        transfer(glslang, false, &reply, sizeof(reply)) && reply.length <= MOST_OUTPUT &&
        (data = wer_arena_alloc(arena, reply.length + 1, 1)) &&
        transfer(glslang, false, data, reply.length)) {
        *output = (struct wer_bytes){ (const uint8_t *)data, reply.length };
        return reply.compiled || wer_fail(err, WER_E_INPUT, "it does not compile");
    }
    int ended_by = stop(glslang);
    if (arena->failed)
        return wer_fail_memory(err);
    if (glslang->stuck)
        return wer_fail(err, WER_E_SYSTEM, "the shader compiler does not answer");
    if (reply.length > MOST_OUTPUT)
        return wer_fail(err, WER_E_LIMIT, "it expands past the limit of %d MiB", MOST_OUTPUT >> 20);
    if (ended_by == SIGPROF)
        return wer_fail(err, WER_E_LIMIT, "compiling it takes more than the limit of %d s",
                        WER_MAX_COMPILER_SECONDS);
    return wer_fail(err, WER_E_LIMIT, "it crashes the compiler, or needs more than its limit of %d MB",
                    WER_MAX_COMPILER_MEGABYTES);
}

// A forked process inherits any lock that another thread held just then, such as an allocator's, and so may
// never run.
bool wer_glslang_run(struct wer_glslang *glslang, struct wer_arena *arena, struct wer_glslang_job job,
                     const char *text, struct wer_bytes *output, struct wer_error *err)
{
    for (int starts = 1; !ask(glslang, arena, job, text, output, err); starts++)
        if (!glslang->stuck || starts == MOST_STARTS)
            return false;
    return true;
}
