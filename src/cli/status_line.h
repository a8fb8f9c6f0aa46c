/* A line at the bottom of the terminal, which another program's output scrolls past. */
#ifndef CLI_STATUS_LINE_H
#define CLI_STATUS_LINE_H

/* NULL takes it away. Does nothing unless stderr is a terminal that clleak has in the foreground.
 */
void status_line_show(const char *text);

#endif
