/* Callers run here on their own threads, at their own priorities, so several may be inside at once. */
#include "toolshed.h"
#include <patina.h>

#define TOOLS  3
#define NOBODY 0

static patina_semaphore_t free_tools;
static patina_mutex_t lock;
static uint32_t borrower[TOOLS]; /* guarded by `lock` */

int patina_init(void)
{
    return patina_semaphore_create(&free_tools, TOOLS, TOOLS) || patina_mutex_create(&lock, 0);
}

static int hand_over(unsigned tool, uint32_t from, uint32_t to)
{
    patina_mutex_lock(&lock);
    int error = borrower[tool] == from ? 0 : -EPERM;
    if (!error)
        borrower[tool] = to;
    patina_mutex_unlock(&lock);
    return error;
}

static int take_back(unsigned tool, patina_component_t client)
{
    int error = hand_over(tool, client.id, NOBODY);
    return error ? error : patina_semaphore_give(&free_tools);
}

int toolshed_borrow(void)
{
    int error = patina_semaphore_take(&free_tools);
    if (error)
        return error; /* -ECANCELED: the caller is being killed. */
    unsigned tool = 0;
    while (hand_over(tool, NOBODY, patina_component_caller().id))
        tool = (tool + 1) % TOOLS;
    return (int)tool;
}

int toolshed_return(unsigned tool)
{
    return tool < TOOLS ? take_back(tool, patina_component_caller()) : -EINVAL;
}

int toolshed_available(void)
{
    int count = 0;
    patina_mutex_lock(&lock);
    for (unsigned tool = 0; tool < TOOLS; tool++)
        count += borrower[tool] == NOBODY;
    patina_mutex_unlock(&lock);
    return count;
}

void patina_client_ended(patina_component_t client)
{
    for (unsigned tool = 0; tool < TOOLS; tool++) {
        if (take_back(tool, client) == 0)
            patina_io_print("took back tool %u\n", tool);
    }
}
