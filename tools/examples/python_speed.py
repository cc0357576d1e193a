"""Times portakern beside what one would do without it, for docs/performance.md. It needs torch, pyarrow and CUDA."""

import hashlib
import statistics
import time
from collections.abc import Callable

import portakern as pk
import pyarrow as pa
import pyarrow.compute as pc
import torch


def report(work: str, call: Callable[[], object], runs: int = 5, repeats: int = 1) -> None:
    def seconds() -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            call()
        return (time.perf_counter() - start) / repeats

    if runs > 1:
        call()
    print(f"{work:<50}{1000 * statistics.median(seconds() for _ in range(runs)):12.4f} ms", flush=True)


def time_tensors() -> None:
    tensor = torch.randint(256, (1 << 30,), dtype=torch.uint8, device="cuda")
    small = tensor[:64]
    report("BLAKE3 of 1 GiB", lambda: pk.digest(tensor, "blake3"), repeats=100)
    report("BLAKE3 of 64 bytes", lambda: pk.digest(small, "blake3"), repeats=1000)


def time_weights() -> None:
    with torch.device("cuda"):
        layer = torch.nn.TransformerEncoderLayer(2048, 16, 8192, batch_first=True, dtype=torch.bfloat16)
    weights = list(torch.nn.TransformerEncoder(layer, 24).state_dict().values())
    print(f"{len(weights)} tensors, {sum(weight.nbytes for weight in weights) / 1e9:.2f} GB")
    report("weights, BLAKE3", lambda: [pk.digest(weight, "blake3") for weight in weights])
    report(
        "weights, hashlib's SHA-256 after .cpu()",
        lambda: [hashlib.sha256(weight.cpu().view(torch.uint8).numpy().data).digest() for weight in weights],
        runs=1,
    )


def time_column() -> None:
    numbers = pa.array(torch.arange(10_000_000).numpy()).cast(pa.string())
    column = pc.binary_join_element_wise("user", numbers, "@example.org", "")
    texts = column.to_pylist()
    cipher = pk.AesGcm(bytes(32))
    report("column, SHA-256", lambda: pa.array(pk.hash(column)))
    report("column, sealed", lambda: pa.array(cipher.encrypt(column)))
    report("list, SHA-256", lambda: pk.hash(texts), runs=1)
    report("list, a loop over hashlib", lambda: [hashlib.sha256(text.encode()).digest() for text in texts], runs=1)


if __name__ == "__main__":
    time_tensors()
    time_weights()
    time_column()
