"""Updates: their keys, their files, and what a fielded image says of its slots."""
