/* A QEMU plugin that writes the 32-bit address of every instruction that runs, from the first visit
 * to one address onwards. Arguments: from=ADDRESS,to=FILE. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Distributions ship no header for the plugin interface. */
struct block;
struct instruction;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, struct block *));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *), void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct instruction *, void (*)(unsigned, void *), int flags,
                                            void *data);
size_t qemu_plugin_tb_n_insns(const struct block *);
struct instruction *qemu_plugin_tb_get_insn(const struct block *, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *);

int qemu_plugin_version = PLUGIN_VERSION;

static FILE *trace;
static uint32_t first_address;
static bool recording;

static void on_instruction(unsigned, void *data)
{
    uint32_t address = (uint32_t)(uintptr_t)data;
    recording |= address == first_address;
    if (recording)
        fwrite(&address, sizeof address, 1, trace);
}

static void on_translation(uint64_t, struct block *block)
{
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
        struct instruction *instruction = qemu_plugin_tb_get_insn(block, i);
        void *address = (void *)(uintptr_t)qemu_plugin_insn_vaddr(instruction);
        qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_instruction, 0, address);
    }
}

static void on_end(uint64_t, void *) { fclose(trace); }

int qemu_plugin_install(uint64_t id, const void *, int count, char **arguments)
{
    if (count != 2 || !(trace = fopen(strchr(arguments[1], '=') + 1, "wb")))
        return 1;
    first_address = (uint32_t)strtoul(strchr(arguments[0], '=') + 1, NULL, 0);
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_atexit_cb(id, on_end, NULL);
    return 0;
}
