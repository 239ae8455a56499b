"""Latency measurement: run a system, read its log, and report."""
