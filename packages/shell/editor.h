/* Reads a line, with editing and history. */
#ifndef SHELL_EDITOR_H
#define SHELL_EDITOR_H

#define SHELL_LINE_BYTES 100

/* Fills `line`, which has room for those bytes and their end. -E2BIG if more was typed: the rest of a line
 * could change its meaning, so none of it counts. Any other error is the console's. */
int shell_read_line(char *line);

#endif
