"""Chips with an MMU: the image is loaded into RAM, and the constructor builds the system from it."""
