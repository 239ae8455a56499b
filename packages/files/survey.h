/* The space that a tree takes. */
#ifndef FILES_SURVEY_H
#define FILES_SURVEY_H

#include <stddef.h>
#include <stdint.h>

struct survey {
    uint32_t blocks, entry_charges;
    size_t longest_path;
};

int survey_tree(const char *directory, struct survey *survey);
/* Those of a file of that size, or one more. */
uint32_t survey_blocks_for(uint32_t size);
uint32_t survey_entry_charge(const char *name);

#endif
