"""The calls that mine: one pipeline for Python, the command line, the app and Spark."""
