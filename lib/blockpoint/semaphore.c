/* Counting semaphores. */
#include <blockpoint/blockpoint.h>
#include <errno.h>
#include <patina/sync.h>

int patina_semaphore_create(patina_semaphore_t *semaphore, uint32_t initial, uint32_t max)
{
    if (max == 0 || initial > max)
        return -EINVAL;
    patina_semaphore_t made = {{.count = initial, .max = max}};
    int error = patina_blockpoint_create(&made.private_.blockpoint);
    if (!error)
        *semaphore = made;
    return error;
}

int patina_semaphore_destroy(patina_semaphore_t *semaphore)
{
    if (semaphore->private_.max == 0)
        return -EBADF;
    WRITE_ONCE(semaphore->private_.max, 0);
    WRITE_ONCE(semaphore->private_.count, 0);
    return patina_blockpoint_destroy(&semaphore->private_.blockpoint);
}

ALWAYS_INLINE bool take_token(struct patina_lock_state *semaphore)
{
    for (;;) {
        uint32_t count = load_reserved(&semaphore->count);
        if (UNLIKELY(count == 0))
            return false;
        if (LIKELY(store_if_reserved(&semaphore->count, count - 1)))
            return true;
    }
}

static OUT_OF_LINE int take_slowly(struct patina_lock_state *semaphore, patina_time_t deadline)
{
    patina_checkpoint_t checkpoint = {0};
    do {
        if (READ_ONCE(semaphore->max) == 0)
            return checkpoint.private_.flags & SCHED_WAITS_AGAIN ? -EIDRM : -EBADF;
        blockpoint_checkpoint(semaphore->blockpoint, &checkpoint);
        if (take_token(semaphore))
            break;
        int error = blockpoint_block(semaphore->blockpoint, &checkpoint, 0, deadline);
        if (error)
            return error;
    } while (!take_token(semaphore));
    return 0;
}

int patina_semaphore_take(patina_semaphore_t *semaphore)
{
    return take_token(&semaphore->private_) ? 0 : take_slowly(&semaphore->private_, PATINA_FOREVER);
}

int patina_semaphore_take_until(patina_semaphore_t *semaphore, patina_time_t deadline)
{
    return take_token(&semaphore->private_) ? 0 : take_slowly(&semaphore->private_, deadline);
}

int patina_semaphore_try_take(patina_semaphore_t *semaphore)
{
    if (take_token(&semaphore->private_))
        return 0;
    return semaphore->private_.max ? -EAGAIN : -EBADF;
}

int patina_semaphore_give(patina_semaphore_t *handle)
{
    struct patina_lock_state *semaphore = &handle->private_;
    patina_blockpoint_t blockpoint = semaphore->blockpoint;
    for (;;) {
        uint32_t count = load_reserved(&semaphore->count), max = semaphore->max;
        if (UNLIKELY(count >= max))
            return max ? -EOVERFLOW : -EBADF;
        if (LIKELY(store_if_reserved(&semaphore->count, count + 1)))
            return blockpoint_wake_one(blockpoint);
    }
}
