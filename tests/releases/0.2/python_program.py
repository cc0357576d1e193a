"""Uses all of release 0.2's Python package, and names each keyword. It prints the same on every device."""

import operator
from collections.abc import Callable
from pathlib import Path

import numpy as np
import portakern as pk
import pyarrow as pa

KEY = bytes(range(32))
NAMES = ["ada", "grace", "edsger"]
DASH_HEADER = bytes.fromhex(
    "010000000000000000000000000000000000000000000000000000000000000000000000c762a6567f3cc092f0684bb62b7e00a84890b990"
    "f07cc71a6bb58d64b98e02e0022ddb52f0ff0f1ec23fb901"
)
device = pk.Device(spec=None)


def text_of(value: object) -> str:
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(text_of, value)) + "]"
    return value.hex() if isinstance(value, bytes) else str(value)


def show(label: str, *values: object) -> None:
    print(f"{label}:", *map(text_of, values))


def show_refusal(label: str, kind: type[Exception], call: Callable[[], object]) -> None:
    try:
        call()
        show(label, "not refused")
    except kind:
        show(label, "refused")


def use_devices() -> None:
    info: pk.DeviceInfo = device.info
    show("0.2 or later", tuple(map(int, pk.__version__.split(".")[:2])) >= (0, 2))
    show("listed", [other.name == info.name for other in pk.devices() if other.spec == info.spec])
    show("info", info.spec.startswith(info.backend), info.type in ("gpu", "cpu", "other"), info.driver != "")
    show("sizes", min(info.compute_units, info.memory, info.largest_buffer, info.local_memory) > 0, info.vendor >= 0)
    show("the same", pk.Device(info) == device, pk.Device(info.spec) in {device}, "sha256" in pk.families())
    pk.prepare(families=["sha256"], constant_time=False, device=device)
    device.trim()


def use_errors() -> None:
    kinds = [pk.BadArgument, pk.NoDevice, pk.OutOfMemory, pk.LimitExceeded, pk.AuthenticationFailed, pk.DeviceFailed]
    for base in (pk.Error, ValueError, MemoryError, OverflowError):
        show(base.__name__, [kind.__name__ for kind in kinds if issubclass(kind, base)])
    show_refusal("no such device", pk.NoDevice, lambda: pk.Device("abacus"))
    show_refusal("no such hash", pk.BadArgument, lambda: pk.digest(b"", "abacus"))
    show_refusal("too wide for a batch", pk.LimitExceeded, lambda: pk.gcd([1 << (1 << 20)], 1))
    show_refusal("a key as text", TypeError, lambda: pk.Aes("00" * 16))  # type: ignore[arg-type]
    show_refusal("division by zero", ZeroDivisionError, lambda: pk.Integer(1) // 0)


def use_hashes() -> None:
    show("digest", pk.digest("abc"), pk.digest(b"abc", "sha3-256", KEY))
    show("derived", pk.digest(data=b"abc", function="blake3-64", key=None, context="a purpose", device=device))
    hasher = pk.Hasher(function="blake3", key=KEY, context=None, device=device)
    show("pieces", hasher.update(data=b"a").update("bc").finish())
    show("list", pk.hash(messages=["red", None, b"green"], function="blake3-32", key=KEY, context=None, device=device))

    column: pk.Column = pk.hash(pa.array(["red", None, "green"]), "blake3-32")
    show("column", len(column), column[2], list(column), pa.array(column).type, pa.chunked_array(column).null_count)
    rows: pk.Array = pk.hash(np.frombuffer(KEY, np.uint8).reshape(2, 16), "blake3-32")
    show("rows", rows.shape, len(rows), rows.tobytes(), bytes(rows), np.from_dlpack(rows)[1].tobytes())


def use_merkle() -> None:
    show("root", pk.merkle_root(NAMES), pk.merkle_root(NAMES, "bitcoin"))
    hashes = b"".join(pk.hash(NAMES, "sha512"))
    root = pk.merkle_root(leaves=hashes, scheme="plain", function="sha512", leaf_hashes=True, device=device)
    proofs = pk.merkle_prove(
        leaves=hashes, indices=[0, 1, 2], scheme="plain", function="sha512", leaf_hashes=True, device=device
    )
    show("proofs", root, b"".join(proofs) + bytes(64) == Path("merkle.proofs").read_bytes())
    show("verified", pk.merkle_verify(["ada", "alan", "edsger"], range(3), proofs, 3, root, "plain", "sha512"))
    valid = pk.merkle_verify(
        leaves=hashes[128:],
        indices=[2],
        proofs=proofs[2:],
        leaf_count=3,
        root=root,
        scheme="plain",
        function="sha512",
        leaf_hashes=True,
        device=device,
    )
    show("verified", valid)


def use_search() -> None:
    def nonce_of(hit: pk.Hit | None) -> int | None:
        return None if hit is None else hit.nonce

    hits = pk.search_all(
        prefix="pin ",
        nonce="decimal",
        suffix=b"!",
        function="sha256",
        zero_bits=8,
        start=100,
        count=700,
        device=[device],
    )
    show("hits", [hit.nonce for hit in hits], hits[0].message, hits[0].digest)
    target = b"\0" + b"\xff" * 31
    show("equals", nonce_of(pk.search(prefix="pin ", nonce="decimal", equals=pk.digest("pin 4711"), count=10_000)))
    show("target", nonce_of(pk.search(nonce="le:2", target=target)), nonce_of(pk.search(nonce="hex", amoveo=2100)))
    show("bitcoin", nonce_of(pk.search(bitcoin=DASH_HEADER, target=target)))
    show("dash", nonce_of(pk.search(dash=DASH_HEADER, start=28_917_690, count=16)))
    show("none", pk.search(nonce="be:1", zero_bits=200))


def use_aes() -> None:
    aes, iv = pk.Aes(key=KEY, constant_time=True, device=device), KEY[:16]
    show("ecb", aes.encrypt_ecb(data=KEY, device=device), aes.decrypt_ecb(data=KEY, device=device))
    show("cbc", aes.encrypt_cbc(iv=iv, data=KEY, device=device), aes.decrypt_cbc(iv=iv, data=KEY, device=device))
    show("ctr", aes.ctr(iv, KEY), aes.ctr(iv=iv, data=KEY, position=5, device=device))
    xts = pk.AesXts(key=KEY, constant_time=True, device=device)
    sealed = xts.encrypt(data=KEY, sector_size=16, first_sector=3, sector_step=8, device=device)
    show("xts", sealed, xts.decrypt(data=sealed, sector_size=16, first_sector=3, sector_step=8, device=device) == KEY)


def use_sealing() -> None:
    cipher, stored = pk.AesGcm(key=KEY, constant_time=True, device=device), Path("column.sealed").read_bytes()
    show("stored column", cipher.decrypt([stored[:31], None, stored[31:]], b"colour"))
    sealed = cipher.encrypt(messages=pa.array(NAMES), aad=["1", "2", "3"], device=device)
    show("column", list(cipher.decrypt(sealed=sealed, aad=["1", "3", "3"], strict=False, device=device)))
    show("one value", cipher.decrypt(cipher.encrypt("red")))
    show_refusal("a wrong tag", pk.AuthenticationFailed, lambda: cipher.decrypt(stored[:31]))

    opener = pk.StreamOpener(key=KEY, aad=b"v2", constant_time=True, device=device)
    show("stored stream", (opener.update(data=Path("stream.sealed").read_bytes()) + opener.finish()).decode())
    sealer, opener = pk.StreamSealer(key=KEY, aad=b"", constant_time=True, device=device), pk.StreamOpener(KEY)
    show("new stream", (opener.update(sealer.update(data=b"new") + sealer.finish()) + opener.finish()).decode())


def use_integers() -> None:
    a = pk.Integer(value="-1.5e21", device=device) - 11
    for name in ("add", "sub", "mul", "floordiv", "mod", "and_", "or_", "xor", "lt", "le", "eq", "ge", "gt"):
        show(name, getattr(operator, name)(a, 77), getattr(operator, name)(77, a))
    show("shifts", a << 3, a >> 60, 1 << pk.Integer(70), 2**70 >> pk.Integer(68))
    show("powers", a**2, 2 ** pk.Integer(70), pow(a, 5, 1_000_003), divmod(a, 77), divmod(77, a))
    show("unary", +a, -a, abs(a), ~a, int(a), hex(a), bool(a), a.bit_length(), a.device == device, pk.Integer())
    show("functions", pk.sqrt(number=2 * 10**40, device=device), pk.pi(digits=30, device=device))


def use_modular() -> None:
    a, moduli = [7, 10, 97], [12, 15, 1_000_003]
    show("powmod", pk.powmod(bases=a, exponents=5, moduli=moduli, constant_time=True, device=device))
    show("mulmod", pk.mulmod(a=a, b=5, moduli=moduli, device=device))
    show("invert", pk.invert(numbers=a, moduli=moduli, device=device))
    show("gcd", pk.gcd(a=a, b=moduli, device=device))
    show("prime", pk.is_probable_prime(numbers=a, device=device))
    show("rows", pk.powmod(np.array([[7], [10]], np.uint32), 5, 77).tobytes())
    show("single", pk.powmod(3, -1, 77), pk.mulmod(-3, 5, 77), pk.invert(7, 77), pk.gcd(-21, 77))


for use in (
    use_devices,
    use_errors,
    use_hashes,
    use_merkle,
    use_search,
    use_aes,
    use_sealing,
    use_integers,
    use_modular,
):
    use()
