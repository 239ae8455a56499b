"""`patina debug`: one GDB session for all the address spaces of a system."""
