"""One module for each command of `patina`."""
