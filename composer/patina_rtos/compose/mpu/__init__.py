"""Chips with an MPU: code runs in place from flash, and the composer forms the kernel's objects."""
