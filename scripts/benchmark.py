"""Measures xl-kmeans beside its peers, in one run and with the same threads.

    python scripts/benchmark.py [--threads N] [--seed N] [PART ...]

It needs the benchmark and test extras. Parts that read ../shared say so if it is absent.
"""

import argparse
import importlib
import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

PARTS = (
    "quality",
    "recovery",
    "classes",
    "scaling",
    "lloyd",
    "fits",
    "exact",
    "threads",
    "command",
    "growth",
    "workbooks",
    "formulas",
    "server",
    "choosing",
    "segments",
    "methods",
    "text",
    "calc",
    "features",
)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure xl-kmeans beside its peers.")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--seed", type=int, default=0, help="another seed draws other tables")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    # Each library reads its variable once, when it is imported.
    for library in ("NUMBA", "OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = str(arguments.threads)
    os.environ["BENCHMARK_SEED"] = str(arguments.seed)
    sys.path.append(str(Path(__file__).resolve().parents[1]))  # for tests.support

    packages = ", ".join(f"{p} {version(p)}" for p in ("numba", "scikit-learn", "pandas"))
    print(f"{platform.machine()}, {arguments.threads} threads, Python {platform.python_version()}")
    print(packages)
    importlib.import_module("xl_kmeans.excel.addin.warm_up").warm_up()
    for part in arguments.parts or PARTS:
        module = importlib.import_module(f"benchmarks.{part}")
        print(f"\n== {module.__doc__}")
        module.run()


if __name__ == "__main__":
    main()
