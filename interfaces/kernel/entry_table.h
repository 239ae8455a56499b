/* The code of a slot or of a sealed component begins with a table of branches, and is entered only there. */
#ifndef KERNEL_ENTRY_TABLE_H
#define KERNEL_ENTRY_TABLE_H

#define TABLE_BRANCH_BYTES 4

/* The functions that it serves follow. */
enum table_place { TABLE_THREAD, TABLE_INIT, TABLE_CLIENT_ENDED };

#endif
