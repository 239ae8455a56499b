/* The console, which stdout and stderr also lead to. */
#ifndef PATINA_IO_H
#define PATINA_IO_H

/* A line appears when it is complete, as "[component] text". Gives the length. */
int patina_io_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
