/* The clients' folders, and the space that is set aside for each. All sizes are in bytes.
 *
 * littlefs never changes a file in place, so until a file is synced it holds old and new blocks at once.
 * What a folder will keep must fit its quota. The peak may also borrow space that is set aside for nobody. */
#ifndef FILES_FOLDER_H
#define FILES_FOLDER_H

#include <stdbool.h>
#include <stdint.h>

/* What changes that are not yet synced add to a folder. */
struct claim {
    uint32_t kept, peak;
};

struct folder {
    const char *name;
    uint32_t quota;
    uint32_t used;    /* at least what is synced; only a survey lowers it */
    bool has_changed; /* since the last survey */
    struct claim claimed;
};

/* After each mount. Gives NULL, or why they do not fit. */
const char *folders_set_aside(void);
struct folder *folder_of_client(unsigned client);

/* Puts `wanted` in the place of `held`, or gives -ENOSPC. */
int folder_claim(struct folder *folder, struct claim *held, struct claim wanted);
/* The same, for space that is in use already. */
void folder_hold(struct folder *folder, struct claim *held, struct claim taken);
/* -ENOSPC unless it can keep that much more. */
int folder_check_room(struct folder *folder, uint32_t bytes);
/* After each change on the device, with the most that it has added. */
void folder_note_change(struct folder *folder, uint32_t bytes);

#endif
