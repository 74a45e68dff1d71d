"""One module for each part of scripts/benchmark.py."""
