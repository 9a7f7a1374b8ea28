"""The program's version, kept as a constant because reading package metadata is slow."""

VERSION = "0.2.0"
USER_AGENT = f"pts-py/{VERSION}"
