"""A board's NOR flash as a file on the host, and the file systems in it."""
