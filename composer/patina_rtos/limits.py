"""The stated limits of scripts and manifests. The manual gives the reason for each."""

from patina_rtos.abi import ABI

SCRIPT_BYTES = 1 << 20
NAME_LENGTH = 31
IMPORT_DEPTH = 16
IMPORTED_FILES = 64
KEY_DEPTH = 6  # no valid key has more parts

COMPONENTS = 128
CHANNELS = 256
REGIONS = 256
DEVICES = 64
TASKS = 128
LIBRARIES = 256
INTERRUPTS_PER_DEVICE = 4

SLOT_BYTES = 16 << 20  # of its code, and of its data
UPDATE_KEYS = 16
KEY_FILE_BYTES = 1 << 16

HANDLERS = 8  # The end of a rest looks at each, with interrupts off.
HANDLER_COST = 400  # With the kernel's part, that keeps interrupts off for less than 500 instructions.
HANDLER_REACH = 1 << 20  # of a device's registers
MIN_HANDLER_INTERVAL_NS, MAX_HANDLER_INTERVAL_NS = 10**3, 10**9

SETTINGS = 256  # options of a package, and rights
STRING_BYTES = 4095
LIST_ENTRIES = 1024
SOURCE_BYTES = 1 << 30
SOURCE_FILES = 200_000

THREADS_PER_COMPONENT = 256
THREADS = 2048
OBJECTS_PER_COMPONENT = 1024
RESTARTS = (1 << 31) - 1

MIN_PRIORITY = ABI["PATINA_PRIORITY_MIN"]
MAX_PRIORITY = ABI["PATINA_PRIORITY_MAX"]

MIN_STACK = 1 << 10
MAX_STACK = 1 << 20

CALL_SIZE = 64 << 10
MESSAGE_SIZE = 64 << 10
DEPTH = 65535

MIN_BUDGET_NS = 10_000
MIN_PERIOD_NS = 50_000
MIN_PATIENCE_NS = 10_000  # a component's watchdog, and a server's grace
MIN_CHIP_WATCHDOG_NS = 1_000_000
MAX_CHIP_WATCHDOG_NS = 60 * 10**9
MAX_DURATION_NS = 3600 * 10**9
