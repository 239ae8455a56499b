/* An update is installed from a file, which is kept for the next boot only if the new code is confirmed. */
#include "updates.h"
#include "http.h"
#include "uploads.h"
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ARRIVING ".arriving"
#define KEPT     ".update-"

/* A component has one update under way at a time. */
static pthread_mutex_t updating = PTHREAD_MUTEX_INITIALIZER;

static int install(const char *slot, const char *name)
{
    struct stat status;
    int file = open(name, O_RDONLY);
    if (file < 0)
        return -errno;
    int error = fstat(file, &status) < 0 ? -errno : patina_update_begin(slot, (size_t)status.st_size);
    char piece[1024];
    for (ssize_t count; !error && (count = read(file, piece, sizeof piece)) != 0;)
        error = count < 0 ? -errno : patina_update_write(piece, (size_t)count);
    close(file);
    if (error)
        patina_update_abort();
    return error ? error : patina_update_commit();
}

static uint32_t version_after_trial(const char *slot)
{
    patina_slot_t status = {0};
    while (patina_update_status(slot, &status) == 0 && status.on_trial)
        usleep(100000);
    return status.version;
}

void updates_restore(void)
{
    DIR *folder = opendir("/");
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strncmp(entry->d_name, KEPT, strlen(KEPT)) != 0)
            continue;
        const char *slot = entry->d_name + strlen(KEPT);
        int error = install(slot, entry->d_name);
        if (error == 0)
            patina_log(PATINA_LOG_INFO, "has updated %s again", slot);
        else if (error != -ESTALE) /* which means that this server has restarted, and the system has not */
            patina_log(PATINA_LOG_WARNING, "cannot update %s again: %s", slot, strerror(-error));
    }
    if (folder)
        closedir(folder);
}

static const char *refusal_of(int error)
{
    switch (error) {
    case EBADMSG:
        return "403 Damaged, Or Not Signed By A Trusted Key";
    case ENOEXEC:
        return "422 For Another Slot Or System";
    case ESTALE:
        return "409 No Newer Than The Present Version";
    case EFBIG:
        return "413 Too Large For The Slot";
    default:
        return "503 Service Unavailable";
    }
}

static const char *try_out(const char *slot)
{
    char kept[64];
    uint32_t before = version_after_trial(slot);
    int error = install(slot, ARRIVING);
    if (error)
        return refusal_of(-error);
    if (version_after_trial(slot) == before)
        return "500 Failed Its Trial, And Was Rolled Back";
    snprintf(kept, sizeof kept, KEPT "%s", slot);
    return rename(ARRIVING, kept) == 0 ? "200 OK" : "507 Running, But Not Kept For The Next Boot";
}

void updates_serve(struct exchange *exchange, const char *slot)
{
    const char *status;
    if (strcmp(exchange->method, "PUT") != 0) {
        status = "405 Method Not Allowed";
    } else if (patina_update_status(slot, &(patina_slot_t){0}) < 0) {
        status = "404 Not Found";
    } else if (pthread_mutex_trylock(&updating) != 0) {
        status = "503 Another Update Is Under Way";
    } else {
        status = uploads_take(exchange, ARRIVING) ?: try_out(slot);
        unlink(ARRIVING);
        pthread_mutex_unlock(&updating);
    }
    http_say(exchange, status);
}
