/* Names. Each client has one question under way at a time, which outlives a thread that is killed. */
#include "interface.h"
#include "rights.h"
#include "socket.h"
#include <lwip/dns.h>

static struct question {
    struct client *client;
    bool is_taken, is_open; /* by a thread, and in lwIP */
    uint32_t address;
} questions[PACKAGE_CLIENT_COUNT + 1];

static void on_answer(const char *name, const ip_addr_t *address, void *argument)
{
    struct question *question = argument;
    (void)name;
    question->address = address ? from_lwip(address) : 0;
    question->is_open = false;
    patina_blockpoint_wake_all(&question->client->changed);
}

static int ask(struct question *question, const char *name, uint32_t *found)
{
    ip_addr_t known;
    if (ip_addr_isany(dns_getserver(0)))
        return -ENETUNREACH;
    err_t outcome = dns_gethostbyname(name, &known, on_answer, question);
    if (outcome != ERR_OK && outcome != ERR_INPROGRESS)
        return outcome == ERR_ARG ? -ENOENT : stack_result(outcome);
    question->address = outcome == ERR_OK ? from_lwip(&known) : 0;
    question->is_open = outcome == ERR_INPROGRESS;
    int error = 0;
    while (question->is_open && !error)
        error = stack_wait(&question->client->changed, PATINA_FOREVER);
    *found = question->address;
    return error ? error : *found ? 0 : -ENOENT;
}

int net_server_resolve(const char *name, uint32_t *address)
{
    struct client *client = client_of(patina_component_caller());
    struct question *question = &questions[client->index];
    if (!rights_may_resolve(client->index))
        return -EACCES;
    stack_lock();
    int error = interface_await_start();
    while ((question->is_taken || question->is_open) && !error)
        error = stack_wait(&client->changed, PATINA_FOREVER);
    if (error)
        return stack_unlock(error);
    question->client = client;
    question->is_taken = true;
    error = ask(question, name, address);
    question->is_taken = false;
    patina_blockpoint_wake_all(&client->changed);
    return stack_unlock(error);
}
