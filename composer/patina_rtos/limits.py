"""The stated limits of a script. docs/scripts.md gives the reason for each."""

SCRIPT_BYTES = 1 << 20
NAME_LENGTH = 31

COMPONENTS = 128
CHANNELS = 256
REGIONS = 256
DEVICES = 64
TASKS = 128

THREADS_PER_COMPONENT = 256
THREADS = 2048
OBJECTS_PER_COMPONENT = 1024
RESTARTS = (1 << 31) - 1

MIN_PRIORITY = 1
MAX_PRIORITY = 63

MIN_STACK = 1 << 10
MAX_STACK = 1 << 20

GPIO_PINS = 118

CALL_SIZE = 64 << 10
MESSAGE_SIZE = 64 << 10
DEPTH = 65535

MIN_BUDGET_NS = 10_000
MIN_PERIOD_NS = 50_000
MAX_DURATION_NS = 3600 * 10**9

#: The system's own parts, whose names no component may take.
RESERVED_NAMES = frozenset(
    {
        "kernel",
        "patina",
        "constructor",
        "sched",
        "capmgr",
        "console",
        "timermgr",
        "evtmgr",
        "chanmgr",
        "procmgr",
    }
)
