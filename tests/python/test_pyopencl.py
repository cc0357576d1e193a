import ctypes
import hashlib

import blake3
import numpy as np
import portakern as pk
import pytest
from support import KEY, Managed, Tensor, open_value, sha256_each, struct_in

cl = pytest.importorskip("pyopencl")
cl_array = pytest.importorskip("pyopencl.array")


@pytest.fixture(scope="module")
def queue():
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    return cl.CommandQueue(cl.Context([next(one for one in devices if one.name == pk.Device().info.name)]))


@pytest.fixture
def values(rng):
    return np.frombuffer(rng.randbytes(9 * 1001), np.uint8).reshape(9, 1001)


def test_an_array_is_used_where_it_lies(queue, values):
    rows = cl_array.to_device(queue, values)[2:]
    assert pk.digest(rows, "blake3") == blake3.blake3(values[2:].tobytes()).digest()
    assert pk.Hasher().update(b"a").update(rows).finish() == hashlib.sha256(b"a" + values[2:].tobytes()).digest()
    digests = pk.hash(rows)
    assert digests.queue == queue
    assert [row.tobytes() for row in digests.get()] == sha256_each([row.tobytes() for row in values[2:]])
    assert pk.hash(cl_array.empty(queue, (0, 4), np.uint8)).shape == (0, 32)

    leaves = [row.tobytes() for row in values[2:]]
    root = pk.merkle_root(leaves)
    assert pk.merkle_root(rows) == root
    assert pk.merkle_verify(rows, range(7), pk.merkle_prove(rows, range(7)), 7, root) == [True] * 7


def test_ciphers_and_numbers_stay_on_the_device(queue, values):
    rows, cipher = cl_array.to_device(queue, values), pk.AesGcm(KEY)
    sealed = cipher.encrypt(rows, aad=b"shared")
    assert open_value(sealed.get()[8].tobytes(), b"shared") == values[8].tobytes()
    assert np.array_equal(cipher.decrypt(sealed, aad=b"shared").get(), values)
    with pytest.raises(pk.AuthenticationFailed):
        cipher.decrypt(sealed)
    assert pk.Aes(KEY).ctr(bytes(16), rows).get().tobytes() == pk.Aes(KEY).ctr(bytes(16), values)
    sealer, opener = pk.StreamSealer(KEY, device=queue), pk.StreamOpener(KEY)
    assert opener.update(sealer.update(rows) + sealer.finish()) + opener.finish() == values.tobytes()

    bases = cl_array.to_device(queue, np.array([[2], [3]], np.uint32))
    assert pk.powmod(bases, [5, 2], 7).get().view(np.uint32).tolist() == [[4], [2]]
    with pytest.raises(pk.BadArgument):
        pk.powmod(bases, 5, [7, 0])


def test_a_tensor_of_opencl_needs_a_queue_of_its_context(queue, values):
    rows = cl_array.to_device(queue, values)
    tensor = Tensor(rows.data.int_ptr, (2, 5), device_type=4, byte_offset=3)
    digests = pk.hash(tensor, device=queue)
    assert digests.__dlpack_device__() == (4, 0)
    assert digests.tobytes() == b"".join(sha256_each([values[0, 3:8].tobytes(), values[0, 8:13].tobytes()]))
    assert pk.digest(digests) == hashlib.sha256(digests.tobytes()).digest()
    with pytest.raises(pk.BadArgument, match="PyOpenCL queue"):
        pk.hash(tensor)
    with pytest.raises(pk.BadArgument, match="another context"):
        pk.hash(tensor, device=cl.CommandQueue(cl.Context([queue.device])))


def test_a_result_may_be_given_back_with_the_gil_or_without_it(queue, values):
    rows = cl_array.to_device(queue, values)
    digests = pk.hash(Tensor(rows.data.int_ptr, (1, 5), device_type=4), device=queue)
    rename = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(("PyCapsule_SetName", ctypes.pythonapi))
    unused, used = (digests.__dlpack__(max_version=(1, 0)) for _ in range(2))
    del unused
    managed = struct_in(used, b"dltensor_versioned", Managed)
    rename(used, None)
    managed.deleter(ctypes.addressof(managed))  # ctypes releases the GIL for the call.
    assert digests.tobytes() == hashlib.sha256(values[0, :5]).digest()


def test_what_cannot_be_used_is_refused(queue, values):
    rows = cl_array.to_device(queue, values)
    for call, words in (
        (lambda: pk.hash(rows[::2]), "contiguous"),
        (lambda: pk.hash(rows.with_queue(None)), "with_queue"),
        (lambda: pk.hash([rows]), "host memory"),
        (lambda: pk.AesGcm(KEY).encrypt(rows, aad=values), "one place"),
    ):
        with pytest.raises(pk.BadArgument, match=words):
            call()
