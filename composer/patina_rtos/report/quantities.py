"""Sizes and times rounded for reading. report.json has them exactly."""


def _scaled(amount: int, units: tuple[str, ...], step: int) -> str:
    power = max((power for power in range(len(units)) if amount >= step**power), default=0)
    return f"{amount / step**power:.4g} {units[power]}"


def size(amount: int) -> str:
    return _scaled(amount, ("B", "KiB", "MiB", "GiB"), 1024)


def duration(nanoseconds: int) -> str:
    return _scaled(nanoseconds, ("ns", "µs", "ms", "s"), 1000)
