#include "../check.h"
#include "server.h"

#define CALL_SIZE 1024

static char bytes[CALL_SIZE + 2], more[CALL_SIZE + 2];
static int32_t values[CALL_SIZE / 4 + 1];

static void values_cross(void)
{
    patina_component_t caller;
    patina_thread_t thread;
    struct sample sample = {-3, 2.25};
    EQUAL(narrow(-100, 65535, true, GREEN), -100 + 65535 + 1 + 70000);
    EQUAL(wide(-1, INT64_MIN + 1, 0.5f, 1e300, sample), 1);
    OK(scale(&(struct sample){0, 4}, &sample));
    CHECK(sample.channel == -3 && sample.value == 9);
    OK(fill_sample(&sample));
    CHECK(sample.channel == 4 && sample.value == 0);
    OK(identify(&caller, &thread));
    EQUAL(caller.id, patina_component_self().id);
    EQUAL(thread.id, patina_thread_self().id);
}

static void a_full_call_crosses(void)
{
    memset(bytes, 1, CALL_SIZE - 1);
    EQUAL(text_length(bytes), CALL_SIZE - 1);
    EQUAL(text_length(""), 0);
    EQUAL(sum_bytes(bytes, CALL_SIZE), CALL_SIZE - 1);
    EQUAL(bytes[0], 1);
    EQUAL(sum_bytes(NULL, 0), 0);
    OK(copy_bytes(bytes, CALL_SIZE, more, CALL_SIZE));
    OK(memcmp(bytes, more, sizeof bytes));

    values[0] = values[CALL_SIZE / 4 - 1] = values[CALL_SIZE / 4] = 21;
    OK(double_each(values, CALL_SIZE / 4));
    CHECK(values[0] == 42 && values[CALL_SIZE / 4 - 1] == 42 && values[CALL_SIZE / 4] == 21);

    OK(fill_bytes(more, CALL_SIZE, 7));
    OK(fill_bytes(more + 1, 3, 8));
    CHECK(more[0] == 7 && more[1] == 8 && more[3] == 8 && more[4] == 7 && more[CALL_SIZE] == 0);
}

static void a_larger_one_never_arrives(void)
{
    int calls = calls_served();
    bytes[CALL_SIZE - 1] = 1;
    EQUAL(text_length(bytes), -EMSGSIZE);
    EQUAL(join_texts(bytes + 512, bytes + 512), -EMSGSIZE);
    EQUAL(sum_bytes(bytes, CALL_SIZE + 1), -EMSGSIZE);
    EQUAL(sum_bytes(bytes, SIZE_MAX), -EMSGSIZE);
    EQUAL(double_each(values, CALL_SIZE / 4 + 1), -EMSGSIZE);
    EQUAL(double_each(values, (1u << 30) + 1), -EMSGSIZE);
    EQUAL(fill_bytes(more, CALL_SIZE + 1, 9), -EMSGSIZE);
    EQUAL(more[0], 7);
    EQUAL(text_length(NULL), -EINVAL);
    EQUAL(fill_bytes(NULL, 1, 0), -EINVAL);
    EQUAL(calls_served(), calls);
}

int main(void)
{
    values_cross();
    a_full_call_crosses();
    a_larger_one_never_arrives();
    return passed();
}
