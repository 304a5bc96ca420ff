"""Other people's shaders and tests, run on Nacre."""
