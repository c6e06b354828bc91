"""Figures and an HTML report for a run or a sweep of the qboard simulator."""
