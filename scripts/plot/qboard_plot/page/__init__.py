"""Lays out figures and tables as one HTML page, and saves it."""
