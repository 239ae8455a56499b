"""What each row of bench/system measures, and its bar. L and H are a less and a more urgent thread."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    span: str


_EVENT_ANSWER = "from a trigger, whose sender then waits, until the other's event wait returns"
_L2H = "from L's send until H, in another component, returns from a blocking receive"
_H2L = "from H's answer, after which it blocks, until L has received it"
_BY_EVENT = "with an event wait and a plain receive"
_HELD = "H {0} while L holds it, L {1} as soon as it runs, then H {1}"

ROWS = {
    row.name: row
    for row in (
        Row("invocation", "Round-trip IPC", "a call without arguments into another application"),
        Row("switch_thread", "Context switch: thread", "from a yield until an equal's yield returns"),
        Row("switch_process", "Context switch: process", "the same, between two components"),
        Row("mutex_uncontended", "Mutex, uncontended", "lock and unlock"),
        Row("semaphore_uncontended", "Semaphore, uncontended", "take and give"),
        Row("mutex_contended", "Mutex, contended", _HELD.format("locks", "unlocks")),
        Row("semaphore_contended", "Semaphore, contended", _HELD.format("takes", "gives")),
        Row("event_l2h", "Event: L2H", "from L's trigger until H's event wait returns"),
        Row("event_h2l", "Event: H2L", _EVENT_ANSWER),
        Row("event_equal", "Event: equal priority", _EVENT_ANSWER),
        Row("timer", "Timer", "from a periodic timer's due time until H's event wait returns; L spins"),
        Row("channel_l2h", "Channel: L2H, blocking", _L2H),
        Row("channel_h2l", "Channel: H2L, blocking", _H2L),
        Row("channel_event_l2h", "Channel: L2H, by event", f"`channel_l2h` {_BY_EVENT}"),
        Row("channel_event_h2l", "Channel: H2L, by event", f"`channel_h2l` {_BY_EVENT}"),
        Row("interrupt", "Interrupt", "from the store that raises it until H's device wait returns"),
        Row("interrupt_process", "Interrupt: process", "the same, while a thread of another component runs"),
        Row(
            "handler_store",
            "Handler: first store",
            "from the store that raises an interrupt until an eBPF handler's first store",
        ),
        Row(
            "handler_absorbed",
            "Handler: whole interrupt",
            "from that store until the thread has seen that a handler has counted the edge",
        ),
        Row(
            "led",
            "LED through its driver",
            "an application's call of `leds_set` in the LED driver, there and back",
        ),
        Row("release", "Release from sleep", "from H's deadline until its sleep returns; L spins"),
        Row("channel_l2h_64", "Channel: L2H, 64 B", "`channel_l2h` with 64 bytes in place of 4"),
        Row("channel_l2h_1k", "Channel: L2H, 1 KiB", "`channel_l2h` with 1,024 bytes"),
        Row("copy_l2h", "Copy channel: L2H", '`channel_l2h` with `transport = "copy"`'),
        Row("copy_h2l", "Copy channel: H2L", '`channel_h2l` with `transport = "copy"`'),
        Row("copy_l2h_64", "Copy channel: L2H, 64 B", "`copy_l2h` with 64 bytes"),
        Row("copy_l2h_1k", "Copy channel: L2H, 1 KiB", "`copy_l2h` with 1,024 bytes"),
        Row("restart", "Restart", "from a call that faults a small server until its next run has answered"),
        Row(
            "priority_change", "Priority, up and down", "a thread raises its own priority and lowers it again"
        ),
        Row("preemption_lock", "Preemption, off and on", "`patina_preemption_disable`, then `enable`"),
        Row(
            "switch_lockable",
            "Context switch: lockable",
            "`switch_thread` in a component that uses the preemption lock, which neither thread holds",
        ),
        Row(
            "freertos_yield", "FreeRTOS: yield", "from `taskYIELD` until an equal's returns; both have slices"
        ),
        Row("freertos_mutex", "FreeRTOS: mutex", "`xSemaphoreTake` and `xSemaphoreGive` of a free mutex"),
        Row("freertos_contended", "FreeRTOS: mutex, contended", _HELD.format("takes", "gives")),
        Row("freertos_semaphore", "FreeRTOS: semaphore", "from L's `xSemaphoreGive` until H's take returns"),
        Row(
            "freertos_queue", "FreeRTOS: queue", "from L's `xQueueSend` of 8 bytes until H has received them"
        ),
        Row(
            "freertos_notification",
            "FreeRTOS: notification",
            "from L's `xTaskNotifyGive` until H's take returns",
        ),
        Row(
            "freertos_interrupt",
            "FreeRTOS: interrupt to task",
            "from the store that raises it until H has the notification of an attached function",
        ),
    )
}

#: These need outside source and a peer, so they are measured apart from the suite.
NETWORK_ROWS = {
    row.name: row
    for row in (
        Row("tcp_receive", "TCP, a received byte", "all instructions for each KiB of 64 that a client reads"),
        Row("tcp_send", "TCP, a sent byte", "all instructions for each KiB of 64 that a client writes"),
        Row("udp_round_trip", "UDP, a round trip", "all instructions to take a datagram and to answer it"),
    )
}
#: After the name of such a row: the same, with the client, the stack and the driver in one component.
LINKED = "_linked"
#: For the rows that count each KiB: the most that isolation may multiply them by.
ISOLATION_BARS = {"tcp_receive": 1.5, "tcp_send": 1.5}

#: The rows that need a small system of their own, and the stem of its script.
OWN_SCRIPTS = {"led": "led", "preemption_lock": "lockable", "switch_lockable": "lockable"}
OWN_SCRIPTS |= {row: "freertos" for row in ROWS if row.startswith("freertos_")}
OWN_SCRIPTS |= {row: "handlers" for row in ROWS if row.startswith("handler_")}

#: For the median, in instructions, by CPU.
_PLAIN_BARS = {
    "invocation": (80, 110),
    "switch_thread": (100, 120),
    "switch_process": (100, 120),
    "mutex_uncontended": (32, 35),
    "semaphore_uncontended": (28, 30),
    "mutex_contended": (500, 580),
    "semaphore_contended": (430, 490),
    "event_l2h": (220, 260),
    "timer": (480, 580),
    "release": (300, 370),
    "channel_l2h": (300, 340),
    "channel_h2l": (400, 440),
    "channel_event_l2h": (380, 430),
    "channel_event_h2l": (680, 800),
    "interrupt": (120, 140),
    "interrupt_process": (130, 150),
    "handler_store": (50, 50),
    "handler_absorbed": (100, 100),
    "preemption_lock": (40, 40),
}
#: One less than FreeRTOS-MPU takes.
_FREERTOS_BARS = {
    "freertos_mutex": 598,
    "freertos_contended": 1622,
    "freertos_semaphore": 484,
    "freertos_queue": 590,
    "freertos_notification": 489,
}
BARS = {
    "cortex-a9": {row: bars[0] for row, bars in _PLAIN_BARS.items()} | {"event_h2l": 900, "event_equal": 900},
    "cortex-m4": {row: bars[1] for row, bars in _PLAIN_BARS.items()}
    | {"led": 200, "priority_change": 600}
    | _FREERTOS_BARS,
}
#: For one sample, in modelled cycles.
CYCLE_BARS = {
    "cortex-a9": {"invocation": 430, "switch_thread": 340, "interrupt": 400, "mutex_contended": 1200},
    "cortex-m4": {"invocation": 330, "switch_thread": 320, "interrupt": 350, "mutex_contended": 1200},
}

#: Loops of known length, which every run of the suite times first.
CLOCK_CHECK = "clock_check"

#: The rows that start at a due time, not at an instruction.
RELEASES = ("timer", "release")

SPREAD_BAR = 1.2  # maximum over median, of a plain row
GROWTH_BAR = 1.03  # median over the committed one
