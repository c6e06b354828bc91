"""Draws those records with matplotlib."""
