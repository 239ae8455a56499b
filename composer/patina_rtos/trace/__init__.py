"""`patina trace`: from a traced kernel's records to a timeline, and from that to files."""
