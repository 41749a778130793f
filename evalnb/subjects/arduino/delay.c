/* Linked in place of delay(). It keeps the same time, but sleeps between the timer's ticks,
 * which the simulator passes over at no cost. simavr sleeps whatever the sleep mode says. */
#include <Arduino.h>
#include <avr/sleep.h>

void __wrap_delay(unsigned long ms) {
    uint32_t start = micros();
    while (ms > 0) {
        yield();
        if (ms > 3 && bit_is_set(SREG, SREG_I)) sleep_cpu();
        while (ms > 0 && micros() - start >= 1000) {
            ms--;
            start += 1000;
        }
    }
}
