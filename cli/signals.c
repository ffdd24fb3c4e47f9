#include "cli/cli.h"

#include <unistd.h>

#define GRACE_SECONDS 10

volatile sig_atomic_t interruption;

static void note_signal(int number)
{
    if (!interruption)
        alarm(GRACE_SECONDS);
    interruption = number;
}

void catch_signals(void)
{
    static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
    for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++) {
        struct sigaction action = { .sa_handler = note_signal }, before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) // as under nohup
            sigaction(signals[i], &action, NULL);
    }
}
