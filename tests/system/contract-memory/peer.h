#include <stdint.h>

/* Maps the region of that name, or else of that id. */
int peer_map(const char *name, uint32_t region);
int peer_read(void);
int peer_write(int value);
int peer_unmap(void);
int peer_destroy(uint32_t region);
int peer_share_back(uint32_t region);
int peer_available(void);
