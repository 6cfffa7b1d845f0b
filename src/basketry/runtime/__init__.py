"""What every stage runs on: compiled kernels, threads, progress and the memory limit."""
