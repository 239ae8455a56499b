"""What one region of an ARMv7-M MPU can cover: a run of the eighths of an aligned power of two."""

LEAST_UNIT = 32
SUBREGIONS = 8


def round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit


def unit_for(size: int) -> int:
    """The subregion of the smallest region that holds so many bytes."""
    return max(LEAST_UNIT, (1 << max(size - 1, 0).bit_length()) // SUBREGIONS)


def is_region(start: int, size: int) -> bool:
    span = 1 << (start ^ (start + size - 1)).bit_length()
    unit = max(LEAST_UNIT, span // SUBREGIONS)
    return span < 1 << 32 and start % unit == 0 and size % unit == 0


def next_region(start: int, size: int) -> int:
    """The lowest address from `start` on for a region of this size, a multiple of its unit."""
    unit = unit_for(size)
    start, span = round_up(start, unit), unit * SUBREGIONS
    return start if start % span + size <= span else round_up(start, span)
