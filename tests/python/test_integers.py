import math
import operator
import pickle

import numpy as np
import portakern as pk
import pytest

BINARY = "add sub mul floordiv mod and_ or_ xor eq ne lt le gt ge".split()  # noqa: SIM905


@pytest.fixture
def numbers(rng):
    sizes = [0, 1, 2**32 - 1, 2**32, 2**64, rng.getrandbits(3000)]
    return sizes + [-number for number in sizes[1:]]


@pytest.mark.parametrize("operation", [*(getattr(operator, name) for name in BINARY), divmod])
def test_operators_follow_pythons_rules(operation, numbers):
    for a in numbers:
        for b in numbers:
            for ours in ((pk.Integer(a), b), (a, pk.Integer(b))):
                if b == 0 and operation in (operator.floordiv, operator.mod, divmod):
                    with pytest.raises(ZeroDivisionError):
                        operation(*ours)
                else:
                    assert operation(*ours) == operation(a, b)


def test_so_do_shifts_powers_and_conversions(numbers):
    for a in numbers:
        ours = pk.Integer(a)
        assert [int(x) for x in (-ours, +ours, ~ours, abs(ours), ours**3)] == [-a, a, ~a, abs(a), a**3]
        assert [int(ours >> bits) for bits in (0, 33, 2**70)] == [a >> bits for bits in (0, 33, 2**70)]
        assert int(ours << 45) == a << 45
        assert [pow(ours, 5, modulus) for modulus in (97, -97)] == [pow(a, 5, modulus) for modulus in (97, -97)]
        assert (str(ours), hex(ours), hash(ours), bool(ours)) == (str(a), hex(a), hash(a), bool(a))
        assert ours.bit_length() == a.bit_length()
        assert pk.Integer(str(a)) == pickle.loads(pickle.dumps(ours)) == a
        assert pk.sqrt(abs(a)) == math.isqrt(abs(a))
    assert [pk.Integer(-1) ** (2**70 + odd) for odd in (0, 1)] == [1, -1]
    assert pow(pk.Integer(3), -1, 7) == 2 ** pk.Integer(3) - np.int64(3) == 5
    assert pk.Integer(1) != "1"
    assert 2.5 < pk.Integer(3) == 3.0
    assert f"{pk.Integer(-31)} {pk.Integer(-31):#x}" == "-31 -0x1f"


def test_long_numbers_come_and_go(rng):
    assert int(pk.Integer(3) ** 10**5) == 3**10**5
    huge = rng.getrandbits(1 << 27)  # In quadratic time, this would never end.
    assert int(pk.Integer(huge) + 1) == huge + 1
    assert pk.pi(40) == "3.1415926535897932384626433832795028841971"


@pytest.mark.parametrize("bits", [1, 64, 521, 2048])
def test_batches_agree_with_pythons_integers(bits, rng):
    a, b = ([rng.getrandbits(bits + 9) for _ in range(9)] for _ in range(2))
    moduli = [rng.getrandbits(bits) + 1 for _ in a]
    powers = list(map(pow, a, b, moduli))
    assert pk.powmod(a, b, moduli) == pk.powmod(a, b, moduli, constant_time=True) == powers
    assert pk.powmod(a, 65537, moduli[0]) == [pow(x, 65537, moduli[0]) for x in a]
    assert pk.mulmod(a, b, moduli) == [x * y % n for x, y, n in zip(a, b, moduli, strict=True)]
    assert pk.gcd(a, b) == list(map(math.gcd, a, b))
    inverses = [pow(x, -1, n) if math.gcd(x, n) == 1 else None for x, n in zip(a, moduli, strict=True)]
    assert pk.invert(a, moduli) == inverses


def test_single_numbers_give_a_single_result():
    results = [pk.powmod(-2, 3, 5), pk.mulmod(-2, 3, 5), pk.invert(3, 7), pk.invert(2, 4), pk.gcd(-4, 6)]
    assert results == [2, 4, 5, None, 2]
    assert type(results[0]) is type(pk.powmod(2, 3, 5, constant_time=True)) is int
    assert type(pk.gcd(pk.Integer(4), 6)) is pk.Integer
    assert pk.is_probable_prime(2**521 - 1) is True
    assert pk.powmod([], 2, 3) == []


def test_numbers_come_as_ranges_arrays_and_rows(rng):
    primes = [n for n in range(2, 300) if all(n % d for d in range(2, n))]
    for numbers in (range(300), np.arange(300)):
        assert [n for n, passes in enumerate(pk.is_probable_prime(numbers)) if passes] == primes
    bases = [rng.getrandbits(128) for _ in range(5)]
    rows = np.array([list(base.to_bytes(16, "little")) for base in bases], np.uint8)
    results = np.from_dlpack(pk.powmod(rows.view(np.uint64), 3, 2**89 - 1))
    assert [int.from_bytes(row.tobytes(), "little") for row in results] == [pow(x, 3, 2**89 - 1) for x in bases]
