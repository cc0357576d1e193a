"""Compiles for an AMD GPU with clang, and reads its listing."""

import os
import subprocess
from pathlib import Path

from listing import Kernel

TARGETS = ["gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200"]


def read_listing(text: str) -> dict[str, Kernel]:
    kernels: dict[str, Kernel] = {}
    kernel = Kernel()
    for line in text.splitlines():
        match line.split():
            case [".type", function] if function.endswith(",@function"):
                kernel = kernels[function.removesuffix(",@function")] = Kernel()
            case [".amdhsa_private_segment_fixed_size", size]:
                kernel.private_bytes = int(size)
            case [label, *_] if label.startswith(".LBB"):
                kernel.start_block(label.removesuffix(":"))
            case [branch, label, *_] if branch.startswith(("s_branch", "s_cbranch")):
                kernel.end_block(label, falls_through=branch != "s_branch")
            case ["s_endpgm"]:
                kernel.end_block("", falls_through=False)
            case [operation, *_] if operation.startswith("v_"):
                kernel.blocks[-1].arithmetic += 1
            case [operation, *_] if operation.startswith(("ds_", "global_", "flat_", "scratch_", "buffer_")):
                kernel.blocks[-1].memory += 1
    return kernels


def compile_kernels(source: Path, target: str) -> dict[str, Kernel]:
    command = ["clang-19", "-x", "cl", "-cl-std=CL1.2", "-Werror", "-O3", "-target", "amdgcn-amd-amdhsa"]
    command += [f"-mcpu={target}", f"--rocm-device-lib-path={os.environ['ROCM_BITCODE']}", "-S", "-o", "-", str(source)]
    return read_listing(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)
