"""Starts and ends processes, and takes turns with other commands."""
