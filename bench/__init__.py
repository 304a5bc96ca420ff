"""Nacre's benchmarks. Each figure is a ratio to a peer in the same run, or says that it is not."""
