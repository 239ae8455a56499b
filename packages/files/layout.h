/* How the files lie on the device. `patina files` reads these too. */
#ifndef FILES_LAYOUT_H
#define FILES_LAYOUT_H

/* A littlefs whose root has a directory for each folder. An attribute of the root has the version. */
#define LAYOUT_VERSION           1
#define LAYOUT_VERSION_ATTRIBUTE 0x50
#define LAYOUT_PROGRAM_BYTES     16
#define LAYOUT_CACHE_BYTES       256
/* In the last block, from before a format. With it, a format that was cut short does not pass for damage. */
#define LAYOUT_FORMAT_MARK "patina formats."
/* The root's two, and some to move a worn directory or the superblock. */
#define LAYOUT_OWN_BLOCKS 8

/* What a folder is charged. Each block of a file has two pointers on average. */
#define LAYOUT_POINTER_BYTES 8
/* An entry takes its name and 24 bytes. Directories split, which can leave both blocks of a pair a quarter
 * full, so each entry pays for eight times its size ahead. */
#define LAYOUT_ENTRY_BYTES  24
#define LAYOUT_ENTRY_FACTOR 8

#endif
