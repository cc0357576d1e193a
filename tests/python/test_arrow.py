import gc

import numpy as np
import portakern as pk
import pyarrow as pa
import pytest
from support import KEY, DeviceColumn, open_value, sha256_each

TYPES = [pa.string(), pa.binary(), pa.large_string(), pa.large_binary(), pa.string_view(), pa.binary_view()]


@pytest.fixture
def texts(rng):
    return [None if rng.random() < 0.3 else rng.randbytes(rng.randrange(20)).hex() for _ in range(70)]


def shapes_of(column):
    slices = [column[3:60], column[:0], column[69:], column[8:16]]
    chunked = [pa.chunked_array(chunks, column.type) for chunks in (slices, slices[:1], [])]
    return [column, column.filter([value is not None for value in column.to_pylist()]), *slices, *chunked]


def columns_of(texts, arrow_type):
    if arrow_type in (pa.string_view(), pa.binary_view()):  # pyarrow cannot filter those.
        whole = pa.array(texts, arrow_type)
        return [whole, whole[3:60], whole[:0], pa.chunked_array([whole[5:], whole[:9]])]
    return shapes_of(pa.array(texts, arrow_type))


@pytest.mark.parametrize("arrow_type", TYPES)
def test_every_shape_of_column_is_hashed_and_sealed_with_its_nulls(arrow_type, texts):
    cipher = pk.AesGcm(KEY)
    for column in columns_of(texts, arrow_type):
        values = [value.encode() if isinstance(value, str) else value for value in column.to_pylist()]
        digests = pk.hash(column)
        for taken in (pa.array(digests), pa.chunked_array(digests)):
            taken.validate(full=True)
            assert (taken.type, taken.to_pylist()) == (pa.binary(32), sha256_each(values))
        assert list(digests) == sha256_each(values)
        sealed = pa.array(cipher.encrypt(column, aad=column))
        sealed.validate(full=True)
        assert [open_value(*pair) for pair in zip(sealed.to_pylist(), values, strict=True)] == values
        assert pa.array(opened := cipher.decrypt(sealed, aad=column)).to_pylist() == list(opened) == values


def test_results_can_be_fed_back_and_are_not_copied(texts):
    digests = pk.hash(pa.array(texts))
    first, second = pa.array(digests), pa.chunked_array(digests).chunk(0)
    assert first.buffers()[1].address == second.buffers()[1].address
    assert pa.array(pk.hash(digests)).to_pylist() == sha256_each(sha256_each(texts))
    del digests, second
    gc.collect()
    for column in shapes_of(first):
        assert pa.array(pk.hash(column)).to_pylist() == sha256_each(column.to_pylist())
    assert pa.array(pk.hash(pa.array([None, None]))).to_pylist() == [None, None]


def test_a_refused_value_may_become_a_null():
    cipher = pk.AesGcm(KEY)
    sealed = pa.array([cipher.encrypt(b"a"), None, bytes(30), cipher.encrypt(b"d")])
    opened = pa.array(cipher.decrypt(sealed, strict=False))
    assert (opened.to_pylist(), opened.null_count) == ([b"a", None, None, b"d"], 2)


def test_an_input_is_let_go():
    before = pa.total_allocated_bytes()
    pk.hash(pa.chunked_array([["a" * 1000], ["b"]]))
    pk.hash(pa.array(["a" * 1000]))
    assert pa.total_allocated_bytes() == before


@pytest.mark.parametrize(
    "column", [pa.array([1]), pa.array(["a"]).dictionary_encode(), pa.table({"a": ["b"]}), pa.array([["a"]])]
)
def test_other_types_are_refused(column):
    with pytest.raises(pk.BadArgument, match="cast to string or binary"):
        pk.hash(column)


@pytest.mark.parametrize("offsets", [[0, 9, 3], [0, -1, 3], [-5, 1, 3], [0, 1, -3]])
def test_bad_offsets_are_refused(offsets):
    parts = [np.array(offsets, np.int32), np.zeros(3, np.uint8)]
    with pytest.raises(pk.BadArgument):
        pk.hash(DeviceColumn(pa.binary(), [None, *(part.ctypes.data for part in parts)], length=2))


@pytest.mark.parametrize("view", [[-1, 0, 0, 0], [13, 0, 1, 0], [13, 0, 0, 8], [13, 0, 0, -1]])
def test_bad_views_are_refused(view):
    parts = [np.array(view, np.int32), np.zeros(20, np.uint8), np.array([20], np.int64)]
    with pytest.raises(pk.BadArgument, match="not valid"):
        pk.hash(DeviceColumn(pa.binary_view(), [None, *(part.ctypes.data for part in parts)], length=1))
