#include "cli/cli.h"

#include <glib.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define MAKE_ROOM "\033D\033M"
#define SCROLL_ROWS_UP_TO "\033[1;%ur"
#define CLEAR_ROW "\033[%u;1H\033[K"

void status_line_show(const char *text)
{
    static unsigned taken_row;
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_row < 2 || window.ws_col < 2 ||
        tcgetpgrp(STDERR_FILENO) != getpgrp() || g_strcmp0(g_getenv("TERM"), "dumb") == 0 ||
        (!text && !taken_row))
        return;
    const unsigned last = window.ws_row;
    fprintf(stderr, "%s" SAVE_CURSOR SCROLL_ROWS_UP_TO CLEAR_ROW "%.*s" RESTORE_CURSOR,
            text && taken_row != last ? MAKE_ROOM : "", text ? last - 1 : last, last,
            window.ws_col - 1, text ? text : "");
    taken_row = text ? last : 0;
}
