/* An upload goes to a hidden name, and takes its own only when it is whole. */
#include "uploads.h"
#include "http.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PARTIAL     ".upload-"
#define PIECE_BYTES 4096

static const char *status_of(int error)
{
    switch (error) {
    case ENOENT:
    case EISDIR:
        return "404 Not Found";
    case ENAMETOOLONG:
        return "414 URI Too Long";
    case ENOSPC:
        return "507 Insufficient Storage";
    case ETIMEDOUT:
        return "408 Request Timeout";
    default:
        return "503 Service Unavailable";
    }
}

void uploads_tidy(void)
{
    DIR *folder = opendir("/");
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strncmp(entry->d_name, PARTIAL, strlen(PARTIAL)) == 0)
            unlink(entry->d_name);
    }
    if (folder)
        closedir(folder);
}

/* A name may hold any byte, and stays a string. `json` needs six bytes for each. */
static char *quote(char *json, const char *name)
{
    for (unsigned char byte; (byte = (unsigned char)*name++);)
        json += sprintf(json, byte < ' ' || strchr("\"\\<>&\x7F", byte) ? "\\u%04x" : "%c", byte);
    return json;
}

void uploads_list(struct exchange *exchange)
{
    DIR *folder = opendir("/");
    if (!folder) {
        http_say(exchange, status_of(errno));
        return;
    }
    bool goes_on = http_begin(exchange, "200 OK", "application/json", -1) && http_write(exchange, "[", 1);
    const char *comma = "";
    for (struct dirent *entry; goes_on && (entry = readdir(folder));) {
        char json[6 * sizeof entry->d_name + 40];
        struct stat status;
        if (entry->d_name[0] == '.' || stat(entry->d_name, &status) < 0 || !S_ISREG(status.st_mode))
            continue;
        char *end = quote(json + sprintf(json, "%s{\"name\":\"", comma), entry->d_name);
        end += sprintf(end, "\",\"size\":%ld}", (long)status.st_size);
        goes_on = http_write(exchange, json, (size_t)(end - json));
        comma = ",";
    }
    closedir(folder);
    if (goes_on)
        http_write(exchange, "]\n", 2);
}

/* Always as bytes to save, so that no browser runs what someone has uploaded. */
static void give(struct exchange *exchange, const char *name)
{
    struct stat status = {0};
    int file = open(name, O_RDONLY);
    int error = file < 0 || fstat(file, &status) < 0 ? errno : S_ISREG(status.st_mode) ? 0 : EISDIR;
    if (error) {
        http_say(exchange, status_of(error));
    } else if (http_begin(exchange, "200 OK", "application/octet-stream", (long)status.st_size)) {
        char piece[PIECE_BYTES];
        for (ssize_t count;
             (count = read(file, piece, sizeof piece)) > 0 && http_write(exchange, piece, (size_t)count);) {
        }
    }
    if (file >= 0)
        close(file);
}

static int store_body(struct exchange *exchange, int file)
{
    char piece[PIECE_BYTES];
    for (long left = exchange->length; left > 0;) {
        ssize_t count = http_read_body(exchange, piece, left < PIECE_BYTES ? (size_t)left : PIECE_BYTES);
        if (count <= 0)
            return ETIMEDOUT;
        errno = ENOSPC; /* for a short count */
        if (write(file, piece, (size_t)count) != count)
            return errno;
        left -= count;
    }
    return 0;
}

const char *uploads_take(struct exchange *exchange, const char *name)
{
    char partial[32];
    if (exchange->length < 0)
        return "411 Length Required";
    snprintf(partial, sizeof partial, PARTIAL "%d", exchange->socket);
    int file = open(partial, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file < 0)
        return status_of(errno);
    int error = store_body(exchange, file);
    if (close(file) < 0 || (!error && rename(partial, name) < 0))
        error = errno;
    if (error)
        unlink(partial);
    return error ? status_of(error) : NULL;
}

void uploads_serve(struct exchange *exchange, const char *name)
{
    if (*name == '.' || strchr(name, '/'))
        http_say(exchange, "404 Not Found");
    else if (strcmp(exchange->method, "PUT") == 0)
        http_say(exchange, uploads_take(exchange, name) ?: "201 Created");
    else if (strcmp(exchange->method, "DELETE") == 0)
        http_say(exchange, unlink(name) == 0 ? "200 OK" : status_of(errno));
    else if (strcmp(exchange->method, "GET") == 0 || strcmp(exchange->method, "HEAD") == 0)
        give(exchange, name);
    else
        http_say(exchange, "405 Method Not Allowed");
}
