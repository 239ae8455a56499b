/* As much of QEMU's plugin interface as it takes to watch instructions. Distributions ship no header for it.
 * The build defines PLUGIN_VERSION as one that this QEMU accepts. */
#ifndef BENCH_QEMU_PLUGIN_H
#define BENCH_QEMU_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct block;
struct instruction;
struct place;
typedef void instruction_watcher(unsigned cpu, void *address);
typedef void access_watcher(unsigned cpu, uint32_t facts, uint64_t address, void *unused);

/* A plugin that also wants each load and store sets this. */
static access_watcher *on_access;

/* The plugin defines these two. The first is asked about each instruction, before it first runs. */
static instruction_watcher *watcher_of(uintptr_t address);
static void on_end(void);

int qemu_plugin_version = PLUGIN_VERSION;

size_t qemu_plugin_tb_n_insns(const struct block *);
struct instruction *qemu_plugin_tb_get_insn(const struct block *, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *);
void qemu_plugin_register_vcpu_insn_exec_cb(struct instruction *, instruction_watcher *, int flags,
                                            void *data);
void qemu_plugin_register_vcpu_mem_cb(struct instruction *, access_watcher *, int flags, int kinds,
                                      void *data);
unsigned qemu_plugin_mem_size_shift(uint32_t facts);
struct place *qemu_plugin_get_hwaddr(uint32_t facts, uint64_t address);
bool qemu_plugin_hwaddr_is_io(const struct place *);

enum { LOADS_AND_STORES = 3 };

static void watch_block(const struct block *block)
{
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
        struct instruction *instruction = qemu_plugin_tb_get_insn(block, i);
        uintptr_t address = qemu_plugin_insn_vaddr(instruction);
        qemu_plugin_register_vcpu_insn_exec_cb(instruction, watcher_of(address), 0, (void *)address);
        if (on_access)
            qemu_plugin_register_vcpu_mem_cb(instruction, on_access, 0, LOADS_AND_STORES, NULL);
    }
}

/* From version 7 on, a callback gets data of its own in place of the plugin's id. */
#if PLUGIN_VERSION >= 7
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(struct block *, void *), void *data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(void *), void *data);

static void on_translation(struct block *block, void *) { watch_block(block); }
static void on_exit_of_qemu(void *) { on_end(); }
static void watch_blocks(uint64_t id) { qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation, NULL); }
#else
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct block *));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *data);

static void on_translation(uint64_t, struct block *block) { watch_block(block); }
static void on_exit_of_qemu(uint64_t, void *) { on_end(); }
static void watch_blocks(uint64_t id) { qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation); }
#endif

static void start_watching(uint64_t id)
{
    watch_blocks(id);
    qemu_plugin_register_atexit_cb(id, on_exit_of_qemu, NULL);
}

#endif
