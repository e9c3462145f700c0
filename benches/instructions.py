#!/usr/bin/env python3
"""Counts, with callgrind, the instructions and memory writes that a successful call costs its caller.

Usage: benches/instructions.py PATH_OF_THE_CALLS_BENCHMARK
"""

import subprocess
import sys
import tempfile
from pathlib import Path


def own_cost(dump: Path, program: str) -> tuple[int, int]:
    """What ran in the benchmark or its C loops. The driver's share is the same for all, and noisy."""
    instructions = writes = 0
    is_ours = is_inclusive = False
    for line in dump.read_text(encoding="utf-8", errors="replace").splitlines():
        if line.startswith("ob="):
            is_ours = line.endswith((program, "libcalls.so"))
        elif line[:1].isdigit() and is_ours and not is_inclusive:
            counts = [*map(int, line.split()[1:]), 0, 0, 0]
            instructions += counts[0]
            writes += counts[2]
        is_inclusive = line.startswith("calls=")
    return instructions, writes


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    rows: dict[str, list[str]] = {}
    works: dict[str, None] = {}
    with tempfile.TemporaryDirectory() as folder:
        options = "--tool=callgrind --quiet --cache-sim=yes --collect-atstart=no --toggle-collect=counted_loop "
        options += "--dump-after=counted_loop --compress-strings=no --compress-pos=no --skip-plt=no"
        command = ["valgrind", *options.split(), f"--callgrind-out-file={folder}/out", str(program), "--count"]
        loops = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
        for number, loop in enumerate(loops, 1):
            variant, work, count = loop.split("\t")
            instructions, writes = own_cost(Path(f"{folder}/out.{number}"), program.name)
            works[work] = None
            rows.setdefault(variant, []).append(f"{instructions / int(count):.0f} / {writes / int(count):.0f}")
    print("Instructions / memory writes for each call, outside the OpenCL library and libc")
    for name, cells in [("", list(works)), *rows.items()]:
        print(f"{name:12}" + "".join(f"{cell:>12}" for cell in cells))


if __name__ == "__main__":
    main()
