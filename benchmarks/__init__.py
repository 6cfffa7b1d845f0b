"""Timings beside other miners. Run them with ``python -m benchmarks``."""
