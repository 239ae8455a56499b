/* In a plain episode its interrupt comes again as soon as it is unmasked, and otherwise a little later. */
#include "neighbour.h"

int main(void)
{
    patina_device_t buzzer;
    must(patina_device_open(&buzzer, BUZZER));
    buzzer_prepare(buzzer.registers, BUZZER_SHORTEST_DELAY);
    for (;;) {
        const struct episode *episode = next_episode();
        start_period_for(episode);
        patina_thread_sleep_until(attack_time(episode) - BUZZER_SHORTEST_DELAY);
        buzzer_arm(buzzer.registers);
        while (is_before(episode->end)) {
            patina_device_wait_until(&buzzer, PATINA_FOREVER);
            if (!episode->is_plain) {
                buzzer_lower(buzzer.registers);
                buzzer_arm(buzzer.registers);
            }
        }
        patina_thread_sleep_until(patina_time_current() + 2 * BUZZER_SHORTEST_DELAY);
        buzzer_lower(buzzer.registers);
    }
}
