"""Compiles each program for GPUs that this machine lacks, and checks its private memory and its hot loops."""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import amd
import intel
from listing import Kernel, hot_loop
from tables import Key, format_table, read_table

HERE = Path(__file__).parent
COMPILERS = {target: vendor.compile_kernels for vendor in (amd, intel) for target in vendor.TARGETS}
MOST_GROWTH = 1.05


def compile_all(sources: list[tuple[Path, str]]) -> dict[Key, Kernel]:
    def compile_one(source: Path, target: str) -> dict[Key, Kernel]:
        kernels = COMPILERS[target](source, target)
        if not kernels:
            sys.exit(f"portability: {source.stem} has no machine code for {target}")
        return {(source.stem, name, target): kernel for name, kernel in kernels.items()}

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return {
            key: kernel for some in pool.map(lambda job: compile_one(*job), sources) for key, kernel in some.items()
        }


def private_memory_faults(kernels: dict[Key, Kernel], allowed: dict[Key, str]) -> list[str]:
    return [
        f"{' '.join(key)} uses {kernel.private_bytes} bytes of private memory, and may use {allowed.get(key, 0)}"
        for key, kernel in kernels.items()
        if kernel.private_bytes > int(allowed.get(key, 0))
    ]


def count_faults(counts: dict[Key, str], recorded: dict[Key, str]) -> list[str]:
    """A loop that shrinks to half has been rolled or mistaken for another, and so would escape the check."""
    faults = []
    for key, cell in counts.items():
        now, before = ([int(count) for count in text.split("+")] for text in (cell, recorded[key]))
        if any(new > old * MOST_GROWTH for new, old in zip(now, before, strict=True)) or now[0] < before[0] / 2:
            faults.append(f"{' '.join(key)} takes {cell} instructions a turn, and hot_loops.txt says {recorded[key]}")
    return faults


def loop_cell(kernel: Kernel) -> str:
    return "{}+{}".format(*hot_loop(kernel))


def check_planted_faults(targets: list[str]) -> None:
    kernels = compile_all([(HERE / "planted.cl", target) for target in targets])
    for target in targets:
        for name in ("indexed_array", "spill"):
            key = ("planted", name, target)
            if not private_memory_faults({key: kernels[key]}, {}):
                sys.exit(f"portability: {target}: the planted {name} was not found")
        key = ("planted", "longer_loop", target)
        if not count_faults({key: loop_cell(kernels[key])}, {key: loop_cell(kernels["planted", "loop", target])}):
            sys.exit(f"portability: {target}: the planted longer_loop was not found")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of portakern-write-sources")
    parser.add_argument("--hot-only", action="store_true", help="compile only the programs of hot_loops.txt")
    options = parser.parse_args()
    targets = list(COMPILERS)
    recorded = read_table(HERE / "hot_loops.txt")
    allowed = read_table(HERE / "private_memory.txt")

    check_planted_faults(targets)
    hot_programs = {program for program, _, _ in recorded}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([options.programs / "portakern-write-sources", folder, *targets], check=True)
        sources = [(source, source.parent.name) for source in sorted(Path(folder).glob("*/*.cl"))]
        kernels = compile_all([job for job in sources if job[0].stem in hot_programs or not options.hot_only])

    counts = {key: loop_cell(kernels[key]) for key in recorded if key in kernels}
    print(format_table(counts, targets))
    listed = recorded.keys() if options.hot_only else recorded.keys() | allowed.keys()
    faults = [f"{' '.join(key)} is in a table, and there is no such kernel" for key in sorted(listed - kernels.keys())]
    faults += private_memory_faults(kernels, allowed) + count_faults(counts, recorded)
    if faults:
        sys.exit("\n".join(f"portability: {fault}" for fault in faults))


if __name__ == "__main__":
    main()
