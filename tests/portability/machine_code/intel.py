"""Compiles for an Intel GPU with ocloc, and reads what its compiler dumps.

After a spill the compiler starts again, with loops rolled and arrays in private memory, and its log says only that the
build succeeded. So the dumps decide.
"""

import os
import re
import subprocess
import tempfile
from itertools import takewhile
from pathlib import Path

from listing import Kernel

TARGETS = ["tgllp", "dg2"]

INSTRUCTION = re.compile(
    r"(?:\((?P<predicate>[^)]*)\))?\s*(?P<operation>[a-z]\w*)\S*\s+(?:\((?P<lanes>\d+)\|M\d+\))?(?P<operands>[^{/]*)"
)
BRANCHES = {"goto", "jmpi", "while", "break", "if", "else"}
NO_WORK = {"join", "endif", "sync", "nop"}


def read_branch(kernel: Kernel, operation: str, predicate: str, labels: list[str]) -> None:
    """Follows the lanes that take a branch. A break names its loop's `while`, and they go on behind that."""
    since_last_branch = list(takewhile(lambda block: not block.jumps_to, reversed(kernel.blocks)))
    target = {"if": labels[0], "else": labels[0], "break": f"behind {labels[-1]}"}.get(operation, labels[-1])
    kernel.end_block(target, falls_through="f" in predicate)
    if operation == "while":
        for block in since_last_branch:
            kernel.start_block(f"behind {block.label}")


def read_listing(text: str, width: int) -> Kernel:
    """An instruction counts by its share of the `width` work-items of a thread."""
    kernel = Kernel()
    for line in text.splitlines():
        if re.fullmatch(r"\w+:", line):
            kernel.start_block(line.removesuffix(":"))
        elif (found := INSTRUCTION.match(line)) and found["operation"] not in NO_WORK:
            operation = found["operation"]
            share = int(found["lanes"] or 1) / width
            if operation in BRANCHES:
                read_branch(kernel, operation, found["predicate"] or "", found["operands"].split())
            elif "EOT" in line:
                kernel.end_block("", falls_through=False)
            elif operation.startswith("send"):
                kernel.blocks[-1].memory += share
            else:
                kernel.blocks[-1].arithmetic += share
    return kernel


def read_kernel(description: Path) -> tuple[str, Kernel]:
    """A description is named HASH[_ATTEMPT]_simdWIDTH_entry_NUMBER.cos. The listing is that of the attempt it kept."""
    stem, width, number = re.findall(r"(OCL_asm[0-9a-f]+)(?:_\d+)?_simd(\d+)_entry_(\d+)", description.name)[0]
    listings = description.parent.glob(f"{stem}*_simd{width}_entry_{number}.asm")
    text = max(listings, key=lambda path: len(path.name)).read_text()
    kernel = read_listing(text, int(width))
    sizes = re.findall(r"PerThread(PrivateMemorySize|ScratchSpace) *= (\d+)", description.read_text())
    # Arrays are counted for a work-item, and spills for a thread.
    kernel.private_bytes = sum(int(size) // (int(width) if kind == "ScratchSpace" else 1) for kind, size in sizes)
    return re.findall(r"//\.kernel (\w+)", text)[0], kernel


def compile_kernels(source: Path, target: str) -> dict[str, Kernel]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["ocloc", "compile", "-q", "-file", str(source), "-device", target]
        command += ["-options", "-cl-std=CL1.2", "-out_dir", folder]
        settings = {"IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": folder}
        subprocess.run(command, check=True, env=os.environ | settings)
        return dict(read_kernel(description) for description in Path(folder).glob("*.cos"))
