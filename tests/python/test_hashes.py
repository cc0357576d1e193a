import hashlib
import hmac
import pickle
from concurrent.futures import ThreadPoolExecutor

import blake3
import portakern as pk
import pytest
from support import KEY, sha256_each

SIZES = [0, 1, 55, 56, 64, 135, 136, 1023, 1024, 1025, 5000, 300_000]
DASH_GENESIS = bytes.fromhex(
    "01" + "00" * 35 + "c762a6567f3cc092f0684bb62b7e00a84890b990f07cc71a6bb58d64b98e02e0022ddb52f0ff0f1ec23fb901"
)


@pytest.mark.parametrize("name", ["sha256", "sha384", "sha512", "sha3-256", "sha3-512"])
def test_digests_and_hmacs_are_those_of_hashlib(name, rng):
    messages = [rng.randbytes(size) for size in SIZES]
    theirs = name.replace("-", "_")
    expected = [hashlib.new(theirs, message).digest() for message in messages]
    assert pk.hash(messages, name) == [pk.digest(message, name) for message in messages] == expected
    for key in (b"", KEY, rng.randbytes(200)):
        assert pk.hash(messages, name, key) == [hmac.digest(key, message, theirs) for message in messages]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [({}, {}), ({"key": KEY}, {"key": KEY}), ({"context": "a purpose"}, {"derive_key_context": "a purpose"})],
)
def test_blake3_has_its_three_modes_and_any_length(ours, theirs, rng):
    messages = [rng.randbytes(size) for size in [*SIZES, (5 << 20) + 1]]
    expected = [blake3.blake3(message, **theirs).digest(100) for message in messages]
    assert pk.hash(messages, "blake3-800", **ours) == expected
    for device in (None, pk.Device()):
        assert [pk.digest(message, "blake3-800", device=device, **ours) for message in messages] == expected


def test_x11_gives_the_hash_of_the_first_dash_block():
    expected = "00000ffd590b1485b3caadc19b22e6379c733355108f107a430458cdf3407ab6"
    assert pk.hash([DASH_GENESIS], "x11")[0][::-1].hex() == expected
    hit = pk.search(dash=DASH_GENESIS, start=28917600)
    assert (hit.nonce, hit.message, hit.digest[::-1].hex()) == (28917698, DASH_GENESIS, expected)


def test_a_list_holds_text_buffers_and_nulls():
    messages = [b"a", "é\0", None, bytearray(b"b"), memoryview(b"abcd")[1:], ""]
    assert pk.hash(messages) == pk.hash(tuple(messages)) == pk.hash(iter(messages)) == sha256_each(messages)
    assert pk.hash([]) == []
    assert pk.hash([None]) == [None]


def test_a_hasher_takes_pieces_from_several_threads(rng):
    piece = rng.randbytes(1_200_001)
    for name, oracle in (("sha256", hashlib.sha256), ("blake3", blake3.blake3)):
        hasher = pk.Hasher(name)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(hasher.update, [piece] * 8))
        assert hasher.finish() == oracle(piece * 8).digest()
        assert hasher.update("more").finish() == oracle(piece * 8 + b"more").digest()


def rfc6962_root(leaves):
    if len(leaves) == 1:
        return hashlib.sha256(b"\0" + leaves[0]).digest()
    half = 1 << (len(leaves) - 1).bit_length() - 1
    return hashlib.sha256(b"\1" + rfc6962_root(leaves[:half]) + rfc6962_root(leaves[half:])).digest()


@pytest.mark.parametrize("count", [1, 2, 7, 21])
def test_merkle_proofs_lead_to_the_root_and_wrong_ones_do_not(count, rng):
    leaves = [rng.randbytes(10) for _ in range(count)]
    root = rfc6962_root(leaves)
    assert pk.merkle_root(leaves) == root
    assert pk.merkle_root(b"".join(rfc6962_root([leaf]) for leaf in leaves), leaf_hashes=True) == root
    proofs = pk.merkle_prove(leaves, range(count))
    assert pk.merkle_verify(leaves, range(count), proofs, count, root) == [True] * count
    claims = [(b"other", 0, proofs[0]), (leaves[0], count, proofs[0]), (leaves[0], 0, proofs[0] + bytes(32))]
    assert pk.merkle_verify(*zip(*claims, strict=True), count, root) == [False] * 3


def test_a_search_finds_what_a_loop_finds():
    digests = [hashlib.sha256(b"hello%d!" % nonce).digest() for nonce in range(3000)]
    hits = [nonce for nonce, digest in enumerate(digests) if digest[0] == 0]
    puzzle = {"prefix": b"hello", "nonce": "decimal", "suffix": "!"}
    assert pk.search(**puzzle, zero_bits=8).nonce == hits[0]
    assert pk.search(**puzzle, zero_bits=8, start=hits[0] + 1, device=[None, None]).digest == digests[hits[1]]
    assert [hit.nonce for hit in pk.search_all(**puzzle, target=b"\0" + b"\xff" * 31, count=3000)] == hits
    assert pickle.loads(pickle.dumps(pk.search(**puzzle, equals=digests[77]))).message == b"hello77!"
    assert pk.search(**puzzle, zero_bits=8, count=hits[0]) is None
