"""The numbers by which the supervisor lays out a fault report."""

from patina_rtos.abi import numbers, string

REPORTS = numbers("components/procmgr/report.c")
THREAD_STANDS = string("lib/text/text.h", "TEXT_THREAD_STANDS")
