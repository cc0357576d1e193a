import io

import numpy as np
import portakern as pk
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from support import KEY, open_value


@pytest.mark.parametrize(("key_size", "constant_time"), [(16, False), (24, False), (32, True)])
def test_gcm_agrees_with_cryptography_both_ways(key_size, constant_time, rng):
    key = rng.randbytes(key_size)
    cipher = pk.AesGcm(key, constant_time=constant_time)
    messages = [rng.randbytes(size) for size in (0, 1, 16, 17, 1400, 70_000)] + [None]
    sealed = cipher.encrypt(messages, aad=b"shared")
    assert [open_value(value, b"shared", key) for value in sealed] == messages
    assert len({value[:12] for value in sealed[:-1] + cipher.encrypt(messages[:-1])}) == 12

    own = [b"row %d" % i for i in range(len(messages))]
    theirs = [bytes(12) + AESGCM(key).encrypt(bytes(12), *pair) for pair in zip(messages[:-1], own, strict=False)]
    assert cipher.decrypt([*theirs, None], aad=own) == messages
    assert cipher.decrypt(cipher.encrypt("one")) == b"one"


def test_a_wrong_tag_raises_or_makes_a_null():
    cipher = pk.AesGcm(KEY)
    sealed = cipher.encrypt([b"a", b"b", b"c", b"d"])
    sealed[1] = sealed[1][:-1] + bytes([sealed[1][-1] ^ 1])
    sealed[2] = b"cut"
    with pytest.raises(pk.AuthenticationFailed, match="value 1"):
        cipher.decrypt(sealed)
    assert cipher.decrypt(sealed, strict=False) == [b"a", None, None, b"d"]
    with pytest.raises(pk.AuthenticationFailed):
        cipher.decrypt(np.zeros((2, 27), np.uint8))


def theirs(key, mode, data):
    return Cipher(algorithms.AES(key), mode).encryptor().update(data)


def test_the_plain_modes_agree_with_cryptography(rng):
    aes, iv, data = pk.Aes(KEY), rng.randbytes(16), rng.randbytes((2 << 20) + 48)
    assert aes.encrypt_ecb(data) == theirs(KEY, modes.ECB(), data)
    assert aes.decrypt_ecb(theirs(KEY, modes.ECB(), data)) == data
    assert aes.encrypt_cbc(iv, data) == theirs(KEY, modes.CBC(iv), data)
    assert aes.decrypt_cbc(iv, theirs(KEY, modes.CBC(iv), data)) == data
    assert aes.ctr(iv, data[21:100], position=21) == theirs(KEY, modes.CTR(iv), data[:100])[21:]
    assert aes.ctr(iv, b"") == b""

    xts, sectors = pk.AesXts(KEY), {"sector_size": 40, "first_sector": 5, "sector_step": 2}
    tweaks = [modes.XTS(number.to_bytes(16, "little")) for number in (5, 7)]
    expected = theirs(KEY, tweaks[0], data[:40]) + theirs(KEY, tweaks[1], data[40:80])
    assert xts.encrypt(data[:80], **sectors) == expected
    assert xts.decrypt(expected, **sectors) == data[:80]


def through(stream, data):
    source = io.BytesIO(data)
    return b"".join(stream.update(piece) for piece in iter(lambda: source.read(700_001), b"")) + stream.finish()


def test_a_stream_opens_only_whole(rng):
    data = rng.randbytes(2_500_000)
    sealed = through(pk.StreamSealer(KEY, b"name"), data)
    assert len(sealed) == 40 + len(data) + 3 * 16
    assert through(pk.StreamOpener(KEY, b"name"), sealed) == data
    for aad, given in ((b"other", sealed), (b"name", sealed[: 2 << 20])):
        with pytest.raises(pk.AuthenticationFailed):
            through(pk.StreamOpener(KEY, aad), given)
