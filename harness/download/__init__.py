"""Fetches files from mirrors and from Hugging Face."""
