/* What the parts that call the files server share. */
#ifndef POSIX_FILE_H
#define POSIX_FILE_H

#include "descriptor.h"
#include <files_server.h>

extern const struct descriptor_kind patina_posix_file;

/* Its descriptor is being closed. */
void patina_posix_forget_stream(int number);

/* A server that has faulted is to a program a device that has failed. */
static inline int file_result(int result) { return result == -ECONNRESET ? -EIO : result; }
static inline int path_result(int result)
{
    return result == -EMSGSIZE ? -ENAMETOOLONG : file_result(result);
}

#endif
