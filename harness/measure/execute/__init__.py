"""Starts the processes of trials and reads what they report."""
