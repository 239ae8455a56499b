#include "folder.h"
#include "disk.h"
#include "layout.h"
#include "survey.h"
#include <package.h>

enum { ROOT_BLOCKS = 2, FEWEST_BLOCKS = 4 };

/* A folder lies at the place of the first client that names it. The other places have no name. */
static struct folder folders[PACKAGE_CLIENT_COUNT + 1];
static uint32_t unassigned;

#define EACH(it) for (struct folder * (it) = folders; (it) != &folders[PACKAGE_CLIENT_COUNT]; (it)++)

struct folder *folder_of_client(unsigned client)
{
    const char *name = package_access(package_client(client))->folder;
    EACH (folder) {
        if (folder->name && strcmp(folder->name, name) == 0)
            return folder;
    }
    return &folders[client];
}

/* Gives its blocks. A folder that cannot be surveyed counts as full. */
static uint32_t measure(struct folder *folder)
{
    struct survey survey;
    int error = survey_tree(folder->name, &survey);
    folder->used = error ? INT32_MAX : survey.blocks * disk_block_size() + survey.entry_charges;
    folder->has_changed = false;
    return survey.blocks;
}

/* Gives the sum of the stated quotas. Of several for one folder, the largest counts. */
static uint64_t name_folders(void)
{
    uint64_t stated = 0;
    memset(folders, 0, sizeof folders);
    for (unsigned client = 0; client != PACKAGE_CLIENT_COUNT; client++) {
        const struct package_access *rights = package_access(package_client(client));
        struct folder *folder = folder_of_client(client);
        folder->name = rights->folder;
        stated += lfs_max(folder->quota, rights->quota) - folder->quota;
        folder->quota = lfs_max(folder->quota, rights->quota);
    }
    return stated;
}

static void share_out(int64_t rest, unsigned sharers)
{
    if (rest < 0)
        patina_log(PATINA_LOG_WARNING, "files outside the quotas take space that was to be set aside");
    unassigned = rest < 0 ? 0 : (uint32_t)rest;
    uint32_t part = sharers ? unassigned / sharers : 0;
    EACH (folder) {
        if (folder->name && !folder->quota) {
            folder->quota = part;
            unassigned -= part;
        }
    }
}

const char *folders_set_aside(void)
{
    int64_t block = disk_block_size(), least = FEWEST_BLOCKS * block;
    int64_t rest = (disk.cfg->block_count - LAYOUT_OWN_BLOCKS) * block - (int64_t)name_folders();
    unsigned sharers = 0;
    EACH (folder) {
        sharers += folder->name && !folder->quota;
        if (folder->quota && folder->quota < least)
            return "a quota is less than four of the device's blocks";
    }
    if (rest < sharers * least)
        return "the quotas add up to more than the device holds, less eight blocks for littlefs";

    EACH (folder) {
        struct lfs_info info;
        if (!folder->name)
            continue;
        if (lfs_stat(&disk, folder->name, &info) == LFS_ERR_NOENT && lfs_mkdir(&disk, folder->name) < 0)
            return "a client's folder cannot be made";
        rest += measure(folder) * block;
        if (folder->quota && folder->used > folder->quota && folder->used != INT32_MAX)
            rest -= folder->used - folder->quota;
    }
    int in_use = lfs_fs_size(&disk);
    if (in_use < 0)
        return "the file system is damaged; it is left as it is";
    share_out(rest - (in_use - ROOT_BLOCKS) * block, sharers);
    return NULL;
}

static uint64_t borrowed(const struct folder *folder, uint64_t peak)
{
    uint32_t room = folder->quota - lfs_min(folder->used, folder->quota);
    return peak > room ? peak - room : 0;
}

static bool fits(const struct folder *own, uint64_t kept, uint64_t peak)
{
    uint64_t by_others = 0;
    EACH (folder)
        by_others += folder == own ? 0 : borrowed(folder, folder->claimed.peak);
    uint64_t wanted = borrowed(own, peak);
    return own->used + kept <= own->quota && (wanted == 0 || wanted + by_others <= unassigned);
}

static int check(struct folder *folder, uint64_t kept, uint64_t peak)
{
    if (!fits(folder, kept, peak) && folder->has_changed)
        measure(folder);
    return fits(folder, kept, peak) ? 0 : -ENOSPC;
}

void folder_hold(struct folder *folder, struct claim *held, struct claim taken)
{
    folder->claimed.kept += taken.kept - held->kept;
    folder->claimed.peak += taken.peak - held->peak;
    *held = taken;
}

int folder_claim(struct folder *folder, struct claim *held, struct claim wanted)
{
    uint64_t kept = (uint64_t)folder->claimed.kept - held->kept + wanted.kept;
    uint64_t peak = (uint64_t)folder->claimed.peak - held->peak + wanted.peak;
    int error = wanted.kept > held->kept || wanted.peak > held->peak ? check(folder, kept, peak) : 0;
    if (!error)
        folder_hold(folder, held, wanted);
    return error;
}

int folder_check_room(struct folder *folder, uint32_t bytes)
{
    return check(folder, (uint64_t)folder->claimed.kept + bytes, (uint64_t)folder->claimed.peak + bytes);
}

void folder_note_change(struct folder *folder, uint32_t bytes)
{
    folder->used = lfs_min(folder->used + bytes, INT32_MAX);
    folder->has_changed = true;
}
