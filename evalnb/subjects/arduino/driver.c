/* Runs firmware on libsimavr in virtual time.
 *
 *     driver CHIP MICROSECONDS PORT BIT SINCE < events
 *
 * Reads sketch.bin. Writes what the sketch prints to serial.out, and the states of one pin from
 * the time SINCE to pin.out: H or L for an output, P for one that a timer drives, U or Z for an
 * input with or without pull-up.
 * An event is "MICROSECONDS KIND PORT NUMBER VALUE": d holds a pin, a sets an analogue channel's
 * millivolts, and s sends a byte.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <simavr/avr_adc.h>
#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_timer.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>

enum { CYCLES_PER_MICROSECOND = 16, MAX_SERIAL = 1000000, MAX_EDGES = 100000 };
enum { UCSR0B = 0xC1, RECEIVER_ON = 0x10 }; /* set by Serial.begin, on both chips */
enum { ADMUX = 0x7C, ADCSRB = 0x7B, UPPER_CHANNELS = 8 };
enum { CRASHED = 3, NOT_STARTED = 4 };

struct port {
    avr_irq_t *irqs;
    char name, held[8]; /* H, L, Z, or X for the opposite of where the pull-up leaves it */
    unsigned output, direction;
};

static avr_t *avr;
static struct port ports[12], *watched;
static int watched_bit;
static avr_regbit_t timer_drives; /* the bits that hand the watched pin to a timer, if any do */
static unsigned long long since;
static int millivolts[16];
static FILE *serial, *trace;
static struct { unsigned long long at; char kind, port; int number, value; } event;

static unsigned long long now(void) { return avr->cycle / CYCLES_PER_MICROSECOND; }

static void record(void) {
    static char last;
    static int edges;
    if (!watched || now() < since) return;
    int high = watched->output >> watched_bit & 1;
    char state = (watched->direction >> watched_bit & 1 ? "LH" : "ZU")[high];
    if (watched->direction >> watched_bit & 1 && avr_regbit_get(avr, timer_drives)) state = 'P';
    if (state != last && edges++ < MAX_EDGES) fprintf(trace, "%llu %c\n", now(), state);
    last = state;
}

/* simavr forgets a level raised on an input at the next write to its port, unless the level is
 * also that pin's "external" one. */
static void hold_inputs(struct port *port) {
    unsigned levels = 0;
    for (int bit = 0; bit < 8; bit++) {
        unsigned pulled_up = port->output >> bit & 1;
        char held = port->held[bit];
        unsigned level = held == 'H' ? 1 : held == 'L' ? 0 : held == 'X' ? !pulled_up : pulled_up;
        levels |= level << bit;
    }
    avr_ioport_external_t external = {.name = port->name, .mask = 0xFF, .value = levels};
    avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(port->name), &external);
    for (int bit = 0; bit < 8; bit++)
        if (!(port->direction >> bit & 1)) avr_raise_irq(port->irqs + bit, levels >> bit & 1);
}

static void on_port(avr_irq_t *irq, uint32_t value, void *param) {
    struct port *port = param;
    unsigned *changed = irq->irq == IOPORT_IRQ_REG_PORT ? &port->output : &port->direction;
    unsigned inputs_changed = (*changed ^ value) & (changed == &port->output ? ~port->direction : ~0u);
    *changed = value;
    if (inputs_changed) hold_inputs(port);
    if (port == watched) record();
}

static void on_serial(avr_irq_t *irq, uint32_t byte, void *param) {
    static int count;
    if (avr->data[UCSR0B] & RECEIVER_ON && count++ < MAX_SERIAL) fputc(byte, serial);
}

/* simavr has eight analogue channels, so the Mega's upper eight borrow them. */
static void on_conversion(avr_irq_t *irq, uint32_t value, void *param) {
    int channel = avr->data[ADMUX] & 7;
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, channel),
                  millivolts[channel + (avr->data[ADCSRB] & UPPER_CHANNELS)]);
}

static int read_event(void) {
    return scanf("%llu %c %c %d %d", &event.at, &event.kind, &event.port, &event.number,
                 &event.value) == 5;
}

static avr_cycle_count_t on_event(avr_t *avr, avr_cycle_count_t when, void *param) {
    while (event.at <= now()) {
        if (event.kind == 'd') {
            ports[event.port - 'A'].held[event.number] = event.value;
            hold_inputs(&ports[event.port - 'A']);
        } else if (event.kind == 'a') {
            millivolts[event.number] = event.value;
        } else if (avr->data[UCSR0B] & RECEIVER_ON) {
            avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT),
                          event.number);
        }
        if (!read_event()) return 0;
    }
    return event.at * CYCLES_PER_MICROSECOND;
}

static avr_cycle_count_t on_since(avr_t *avr, avr_cycle_count_t when, void *param) {
    record();
    return 0;
}

static void on_timer_mode(avr_irq_t *irq, uint32_t value, void *param) { record(); }

/* simavr's pulses for analogWrite are not to be trusted, so look at what the timer was told. */
static void watch(char port, int bit) {
    watched = &ports[port - 'A'];
    watched_bit = bit;
    avr_io_addr_t address = 0;
    for (avr_io_t *io = avr->io_port; io; io = io->next)
        if (!strcmp(io->kind, "port") && ((avr_ioport_t *)io)->name == port)
            address = ((avr_ioport_t *)io)->r_port;
    for (avr_io_t *io = avr->io_port; io; io = io->next)
        for (int index = 0; !strcmp(io->kind, "timer") && index < AVR_TIMER_COMP_COUNT; index++) {
            avr_timer_comp_t *output = &((avr_timer_t *)io)->comp[index];
            if (output->com_pin.reg != address || output->com_pin.bit != bit) continue;
            timer_drives = output->com;
            avr_irq_register_notify(avr_iomem_getirq(avr, output->com.reg, NULL, AVR_IOMEM_IRQ_ALL),
                                    on_timer_mode, NULL);
        }
}

static void never_wait(avr_t *avr, avr_cycle_count_t cycles) {}
static void never_log(avr_t *avr, const int level, const char *format, va_list arguments) {}

static void connect(void) {
    for (int index = 0; index < 12; index++) {
        struct port *port = &ports[index];
        port->name = 'A' + index;
        port->irqs = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(port->name), 0);
        if (!port->irqs) continue;
        avr_irq_register_notify(port->irqs + IOPORT_IRQ_REG_PORT, on_port, port);
        avr_irq_register_notify(port->irqs + IOPORT_IRQ_DIRECTION_ALL, on_port, port);
    }
    for (int number = 0; number < EXTINT_COUNT; number++) /* or a low pin is polled every cycle */
        avr_extint_set_strict_lvl_trig(avr, number, 0);
    for (avr_io_t *io = avr->io_port; io; io = io->next) {
        /* The core starts most timers in mode 1, which simavr 1.6 lacks: they would overflow at
         * every tick. The real mode counts up and down, in 510 ticks; this one takes 512. */
        if (!strcmp(io->kind, "timer"))
            ((avr_timer_t *)io)->wgm_op[1] = (avr_timer_wgm_t)AVR_TIMER_WGM_FASTPWM9();
        for (int channel = 0; !strcmp(io->kind, "adc") && channel < 8; channel++)
            ((avr_adc_t *)io)->muxmode[32 + channel] = (avr_adc_mux_t)AVR_ADC_SINGLE(channel);
    }
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER),
                            on_conversion, NULL);
    uint32_t no_flags = 0; /* neither echo the text nor sleep in real time when polled */
    for (char name = '0'; name <= '3'; name++)
        avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS(name), &no_flags);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                            on_serial, NULL);
}

int main(int count, char **arguments) {
    avr_global_logger_set(never_log);
    FILE *firmware = fopen("sketch.bin", "rb");
    serial = fopen("serial.out", "wb");
    trace = fopen("pin.out", "w");
    if (count != 6 || !firmware || !serial || !trace) return NOT_STARTED;
    if (!(avr = avr_make_mcu_by_name(arguments[1])) || avr_init(avr)) return NOT_STARTED;
    avr->frequency = CYCLES_PER_MICROSECOND * 1000000;
    avr->vcc = avr->avcc = avr->aref = 5000;
    avr->sleep = never_wait;
    avr->run_cycle_limit = 1000; /* instructions run in batches, up to the next timer */
    avr->codeend = fread(avr->flash, 1, avr->flashend + 1, firmware);
    connect();

    if (*arguments[3] != '-') watch(*arguments[3], atoi(arguments[4]));
    since = atoll(arguments[5]);
    avr_cycle_timer_register(avr, since * CYCLES_PER_MICROSECOND + 1, on_since, NULL);
    if (read_event()) avr_cycle_timer_register(avr, 1, on_event, NULL);

    avr_cycle_count_t end = atoll(arguments[2]) * CYCLES_PER_MICROSECOND;
    int state = cpu_Running;
    while (avr->cycle < end && state != cpu_Done && state != cpu_Crashed) state = avr_run(avr);
    since = 0;
    record(); /* a sketch that halted early leaves its pin as it was */
    return state == cpu_Crashed ? CRASHED : 0;
}
