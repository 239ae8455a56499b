/* Only valid calls on live handles: a handler for each request, and one signal that outlives the first. */
#include "../check.h"
int main(void)
{
    patina_signal_t signal;
    patina_event_t first, handler;
    patina_signal_create(&signal);
    patina_event_create(&first);
    patina_event_add(first, signal.source, 7);
    patina_event_delete(first); /* "Frees its sources to join another." */
    patina_signal_trigger(signal);
    for (unsigned n = 1; n <= 300000; n++) {
        if (patina_event_create(&handler))
            return 2;
        if (handler.id == first.id) {
            patina_io_print("handler %u has the id of the first\n", n);
            break;
        }
        patina_event_delete(handler);
    }
    OK(patina_signal_destroy(signal));
    return passed();
}
