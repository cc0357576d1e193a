import contextlib
import itertools
import pickle

import numpy as np
import portakern as pk
import pytest
from support import KEY, run_python


class Objects:
    """As polars shows a column of them."""

    dtype = "Object"

    def __arrow_c_stream__(self):
        pytest.fail("the addresses were asked for")


@pytest.mark.parametrize(
    ("call", "kinds", "words"),
    [
        (lambda: pk.Device("no such"), (pk.NoDevice, pk.Error), "no device matches"),
        (lambda: pk.digest(b"", "md5"), (pk.BadArgument, ValueError), "no hash function"),
        (lambda: pk.digest(b"", "x11", KEY), (pk.BadArgument,), "no HMAC"),
        (lambda: pk.digest(b"", context="a"), (pk.BadArgument,), "BLAKE3"),
        (lambda: pk.digest(np.array([object()])), (pk.BadArgument,), "references"),
        (lambda: pk.digest(np.array([object()]).data), (pk.BadArgument,), "references"),
        (lambda: pk.hash(Objects()), (pk.BadArgument,), "references"),
        (lambda: pk.hash(["a", np.float64("nan")]), (TypeError,), "item 1"),
        (lambda: pk.merkle_root("00" * 32, leaf_hashes=True), (TypeError,), "fromhex"),
        (lambda: pk.Aes(KEY).decrypt_ecb("00" * 16), (TypeError,), "fromhex"),
        (lambda: pk.powmod({2: 3}, 3, 7), (TypeError,), "dict"),
        (lambda: pk.powmod(np.ones((2, 1)), 3, 7), (pk.BadArgument,), "float64"),
        (lambda: pk.powmod(np.ones((2, 1), ">u4"), 3, 7), (pk.BadArgument,), "little-endian"),
        (lambda: pk.digest(None), (TypeError,), "the data cannot be of type NoneType"),
        (lambda: pk.hash(None), (TypeError,), "the messages cannot be of type NoneType"),
        (lambda: pk.AesGcm(None), (TypeError,), "the key cannot be of type NoneType"),
        (lambda: pk.AesGcm(KEY).encrypt([b""], None), (TypeError,), "associated data cannot be of type NoneType"),
        (lambda: pk.Aes(KEY).ctr(None, b""), (TypeError,), "the IV cannot be of type NoneType"),
        (lambda: pk.powmod(2, None, 7), (TypeError,), "the exponents cannot be of type NoneType"),
        (lambda: pk.Integer(None), (TypeError,), "the value cannot be of type NoneType"),
        (lambda: pk.hash(b"one"), (TypeError,), "digest"),
        (lambda: pk.hash(np.arange(3)), (pk.BadArgument,), "each row"),
        (lambda: pk.hash([b"", 5]), (TypeError,), "item 1"),
        (lambda: pk.hash({b"a"}), (TypeError,), "a list"),
        (lambda: pk.hash(["\ud800"]), (UnicodeEncodeError,), "surrogates"),
        (lambda: pk.hash(np.zeros((2**60, 0), np.uint8)), (pk.LimitExceeded, OverflowError), "memory"),
        (lambda: pk.merkle_root([None]), (pk.BadArgument,), "null"),
        (lambda: pk.AesGcm(b"short"), (pk.BadArgument,), "5 bytes"),
        (lambda: pk.AesGcm("00" * 16), (TypeError,), "fromhex"),
        (lambda: pk.AesGcm(KEY).encrypt([b"a"], aad=[]), (pk.BadArgument,), "0 of 1"),
        (lambda: pk.powmod([1, 2], [1], 3), (pk.BadArgument,), "another operand 2"),
        (lambda: pk.powmod([1, -2], 1, 3), (pk.BadArgument,), "item 1 of the bases"),
        (lambda: pk.powmod([1], 1, [0]), (pk.BadArgument,), "zero"),
        (lambda: pk.powmod([1.0], 1, 3), (TypeError,), "float"),
        (lambda: pk.gcd([1 << 8192], 1), (pk.LimitExceeded,), "8192 bits"),
        (lambda: pk.Integer(1.5), (TypeError,), "float"),
        (lambda: pk.Integer(1) << -1, (ValueError,), "negative"),
        (lambda: pk.Integer(1) << 2**70, (pk.LimitExceeded,), "bits"),
        (lambda: pk.Integer(2) ** 2**70, (pk.LimitExceeded,), "bits"),
        (lambda: pk.pi(-1), (pk.BadArgument,), "out of range"),
        (lambda: pk.search(nonce="hex"), (pk.BadArgument,), "what a hit is"),
        (lambda: pk.search(bitcoin=bytes(80), zero_bits=1), (pk.BadArgument,), "only a target"),
    ],
)
def test_an_error_is_pythons_own_and_names_its_cause(call, kinds, words):
    with pytest.raises(kinds[0], match=words) as caught:
        call()
    assert all(isinstance(pickle.loads(pickle.dumps(caught.value)), kind) for kind in kinds)


def test_no_argument_crashes_the_interpreter():
    odd = [
        None,
        -1,
        2**70,
        1.5,
        "",
        "é\0",
        b"",
        KEY,
        [],
        [None],
        [[]],
        {},
        object(),
        np.zeros((0, 0)),
        np.zeros((2, 4)),
    ]
    odd += [
        pk.Integer(2),
        pk.hash(np.zeros((1, 1))),
        *(kind.__new__(kind) for kind in (pk.Integer, pk.Array, pk.Device)),
    ]
    gcm, aes = pk.AesGcm(KEY), pk.Aes(KEY)
    calls = [pk.digest, pk.hash, pk.merkle_root, pk.merkle_prove, pk.invert, pk.gcd, gcm.encrypt, gcm.decrypt, aes.ctr]
    calls += [pk.StreamOpener, lambda a, b: pk.digest(a, device=b), lambda a, b: pk.merkle_verify(a, b, a, 1, KEY)]
    calls += [lambda a, b: pk.hash(a, key=b), lambda a, b: pk.search(prefix=a, nonce="hex", target=b, count=1)]
    results = 0
    with pytest.warns(RuntimeWarning, match="uninitialized"):
        for call, pair in itertools.product(calls, itertools.product(odd, repeat=2)):
            with contextlib.suppress(pk.Error, TypeError, BufferError):
                call(*pair)
                results += 1
    assert results > 100


@pytest.mark.parametrize(
    "call",
    [
        "pk.search(prefix=b'', nonce='hex', zero_bits=200 if long else 1)",
        "pk.powmod([3] * (200_000 if long else 1), 2**8191 - 1, 2**8191 + 1)",
        "pow(pk.Integer(3), 2 ** (10**7 if long else 2), 2**500_000 + 1)",
        "pk.digest(mmap.mmap(-1, 1 << (40 if long else 10), mmap.MAP_PRIVATE, mmap.PROT_READ), 'blake3')",
        "pk.hash([mmap.mmap(-1, 1 << (38 if long else 10), mmap.MAP_PRIVATE, mmap.PROT_READ)] * 3)",
    ],
)
def test_ctrl_c_ends_work_that_would_take_minutes(call):
    result = run_python(f"""
        import mmap, os, signal, threading, portakern as pk
        signal.signal(signal.SIGINT, signal.default_int_handler)
        work = lambda long: {call}
        work(False)
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()  # It needs the GIL.
        try:
            work(True)
        except KeyboardInterrupt:
            print(pk.gcd([4], 6))
    """)
    assert (result.stdout, result.stderr) == ("[2]\n", "")


def test_a_program_may_end_while_a_thread_works_and_a_fork_is_refused():
    result = run_python("""
        import os, threading, time, warnings, portakern as pk
        warnings.simplefilter("ignore")
        kept = pk.Integer(5)
        pk.search(nonce="hex", zero_bits=1)
        if os.fork() == 0:
            try:
                pk.hash([b""])
            except pk.Error as error:
                print("fork" in str(error), flush=True)
            os._exit(0)
        os.wait()
        threading.Thread(target=lambda: pk.search(nonce="hex", zero_bits=200), daemon=True).start()
        time.sleep(0.5)
    """)
    assert (result.returncode, result.stdout, result.stderr) == (0, "True\n", "")


def test_a_signal_handler_cannot_wait_for_its_own_thread():
    result = run_python("""
        import mmap, signal, portakern as pk
        hasher = pk.Hasher()
        signal.signal(signal.SIGALRM, lambda *_: hasher.finish())
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        try:
            hasher.update(mmap.mmap(-1, 1 << 38, mmap.MAP_PRIVATE, mmap.PROT_READ))
        except pk.BadArgument:
            print(hasher.finish() == pk.digest(b""))
    """)
    assert (result.stdout, result.stderr) == ("True\n", "")
