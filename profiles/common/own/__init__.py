"""A user's own Torch model: loaded, described and exported."""
