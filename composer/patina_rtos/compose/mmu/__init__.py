"""Chips with an MMU: the image is loaded into RAM, and the root domain builds the system from it."""
