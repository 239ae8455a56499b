"""What a built system can reach, takes and guarantees. docs/report.md states each analysis.

`build` imports `stacks` alone, so this file imports nothing.
"""
