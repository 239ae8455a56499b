#include "server.h"
#include <fcntl.h>
#include <package.h>

static patina_mutex_t mutex;
static bool is_mounted;
static struct handle handles[ACCESS_OPEN_FILES_TOTAL + 1];
/* Ids begin at the time of the mount, and are given out more slowly than that clock counts. So those below
 * the first are from an earlier mount or run. */
static uint64_t first_id, last_id;

static void mount(void)
{
    static const char *told;
    nodes_forget();
    memset(handles, 0, sizeof handles);
    first_id = last_id = patina_time_current() + 1;
    const char *objection = disk_mount();
    if (!objection)
        objection = folders_set_aside();
    if (objection && objection != told)
        patina_log(PATINA_LOG_ERROR, "%s", objection);
    told = objection;
    is_mounted = !objection;
}

static int enter_for(patina_component_t id, struct client *client)
{
    patina_mutex_lock(&mutex);
    if (!is_mounted || disk_is_lost())
        mount();
    unsigned index = package_client_index(id);
    struct handle *own = handles;
    for (unsigned before = 0; before != index; before++)
        own += package_access(package_client(before))->open_files;
    const struct package_access *rights = package_access(id);
    *client = (struct client){folder_of_client(index), rights->read_only, own, own + rights->open_files};
    return is_mounted && client->folder->name ? 0 : -EIO;
}

int enter(struct client *caller) { return enter_for(patina_component_caller(), caller); }

int enter_with_path(struct client *caller, const char *given, struct path *path)
{
    int error = enter(caller);
    return error ? error : path_resolve(path, caller->folder->name, given);
}

int enter_with_handle(uint64_t id, struct handle **handle)
{
    struct client caller;
    if (enter(&caller) < 0 || id < first_id)
        return -EIO;
    for (*handle = caller.handles; *handle != caller.handles_end; ++*handle) {
        if ((*handle)->id == id)
            return 0;
    }
    return -EBADF;
}

int leave(int result)
{
    patina_mutex_unlock(&mutex);
    return result;
}

uint64_t handle_next_id(void) { return ++last_id; }

/* A reader's close must not confirm half of what a writer is doing. */
int handle_close(struct handle *handle)
{
    bool has_written = (handle->flags & O_ACCMODE) != O_RDONLY || handle->node->handles == 1;
    int error = has_written ? node_sync(handle->node) : 0;
    node_close(handle->node);
    handle->id = 0;
    return error;
}

void patina_client_ended(patina_component_t id)
{
    struct client client;
    enter_for(id, &client);
    for (struct handle *handle = client.handles; handle != client.handles_end; handle++) {
        if (handle->id)
            handle_close(handle);
    }
    leave(0);
}

int patina_init(void)
{
    mount();
    return patina_mutex_create(&mutex, 0);
}
