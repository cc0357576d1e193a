import array
import ctypes
import hashlib

import numpy as np
import portakern as pk
import pytest
from support import KEY, Tensor, open_value, sha256_each


class OnlyDLPack:
    def __init__(self, values):
        self.values = values

    def __dlpack_device__(self):
        return self.values.__dlpack_device__()

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)


class OldDLPack(OnlyDLPack):
    def __dlpack__(self, stream=None):
        return self.values.__dlpack__()


@pytest.mark.parametrize("wrap", [np.asarray, memoryview, OnlyDLPack, OldDLPack])
@pytest.mark.parametrize("shape", [(5, 3), (1, 7), (4, 2, 3), (0, 4), (3, 0)])
def test_rows_give_rows(wrap, shape):
    values = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
    digests = pk.hash(wrap(values))
    assert digests.shape == (len(values), 32)
    assert [row.tobytes() for row in np.from_dlpack(digests)] == sha256_each([row.tobytes() for row in values])
    assert pk.digest(wrap(values)) == hashlib.sha256(values.tobytes()).digest()


def test_a_result_is_handed_over_with_no_copy_and_outlives_its_array():
    cipher = pk.AesGcm(KEY)
    values = np.arange(40, dtype=np.uint8).reshape(4, 10)
    sealed = cipher.encrypt(values, aad=values)
    assert np.array_equal(cipher.decrypt(sealed, aad=values), values)
    taken = np.from_dlpack(sealed)
    assert np.shares_memory(taken, np.asarray(sealed))
    assert np.shares_memory(taken, np.from_dlpack(OldDLPack(sealed)))
    assert taken.tobytes() == sealed.tobytes() == bytes(sealed)
    del sealed
    assert open_value(taken[3].tobytes(), values[3].tobytes()) == values[3].tobytes()


def test_any_contiguous_buffer_is_one_message():
    dates = np.array(["2020-01-01"], "M8[s]")
    for data in (array.array("i", [1, 2]), np.zeros(3, "i4,f8"), dates, np.float32(1), np.array(1.5)):
        assert pk.digest(data) == hashlib.sha256(data.tobytes()).digest()


@pytest.mark.parametrize("wrap", [np.asarray, OnlyDLPack])
def test_strided_data_is_refused_with_the_way_out(wrap):
    values = np.zeros((4, 4))
    for strided in (values.T, values[::2], values[:, :2], values[::-1], np.broadcast_to(values[0], (4, 4))):
        with pytest.raises(pk.BadArgument, match="ascontiguousarray"):
            pk.digest(wrap(strided))


def test_a_deleter_runs_once_whatever_comes_of_the_call():
    memory = ctypes.create_string_buffer(b"-abcdef")
    tensor = Tensor(ctypes.addressof(memory), (2, 3), byte_offset=1)
    assert pk.hash(tensor).tobytes() == b"".join(sha256_each([b"abc", b"def"]))
    assert tensor.deleted == 1
    for fields in ({"major": 2}, {"bits": 4}, {"code": 3}):
        tensor = Tensor(ctypes.addressof(memory), (2, 3), **fields)
        with pytest.raises(pk.BadArgument):
            pk.hash(tensor)
        assert tensor.deleted == 1


@pytest.mark.parametrize("device_type", [10, 14])
def test_rocm_and_oneapi_are_refused_with_the_way_out(device_type):
    with pytest.raises(pk.BadArgument, match=r"\.cpu\(\)"):
        pk.digest(Tensor(1, (8,), device_type=device_type))
