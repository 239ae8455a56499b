"""The numbers by which the supervisor lays out a fault report."""

from patina_rtos.abi import numbers

REPORTS = numbers("components/procmgr/report.c")
