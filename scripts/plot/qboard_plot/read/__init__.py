"""Reads what the simulator wrote into checked, typed records."""
