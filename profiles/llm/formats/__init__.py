"""Writers of the files that the runtimes load. Each holds one tensor in memory at a time."""
