"""Timings beside peers and floors. `python -m benchmarks.run` runs them all."""
