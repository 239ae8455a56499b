"""Packages: their manifests, their outside source, and the header that each instance gets."""
