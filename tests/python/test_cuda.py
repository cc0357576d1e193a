"""With torch, CuPy and JAX, on a machine that has them and a card."""

import ctypes
import hashlib
import threading

import numpy as np
import portakern as pk
import pyarrow as pa
import pytest
from support import KEY, DeviceChunk, DeviceColumn, open_value, sha256_each, struct_in

if not any(info.backend == "cuda" for info in pk.devices()):
    pytest.skip("there is no CUDA device", allow_module_level=True)
torch = pytest.importorskip("torch")
cupy = pytest.importorskip("cupy")
jax = pytest.importorskip("jax")

# Of the card's clock: long enough that work which did not wait would run first.
DELAY = 200_000_000


def digests_of(rows):
    return b"".join(sha256_each([row.tobytes() for row in rows]))


@pytest.fixture
def values(rng):
    return np.frombuffer(rng.randbytes(300 * 37), np.uint8).reshape(300, 37).copy()


@pytest.mark.parametrize(
    ("upload", "take", "download"),
    [
        (lambda rows: torch.from_numpy(rows).cuda(), torch.from_dlpack, lambda rows: rows.cpu().numpy()),
        (cupy.asarray, cupy.from_dlpack, cupy.asnumpy),
        (jax.numpy.asarray, jax.dlpack.from_dlpack, np.asarray),
    ],
)
def test_tensors_come_and_go(upload, take, download, values):
    rows, cipher = upload(values)[1:], pk.AesGcm(KEY)
    assert pk.digest(rows) == hashlib.sha256(values[1:].tobytes()).digest()
    assert pk.digest(rows, "blake3") == pk.digest(values[1:], "blake3")
    assert pk.hash(rows).__dlpack_device__() == (2, 0)
    assert download(take(pk.hash(rows))).tobytes() == digests_of(values[1:])
    sealed = take(cipher.encrypt(rows))
    assert open_value(download(sealed)[-1].tobytes()) == values[-1].tobytes()
    assert np.array_equal(download(take(cipher.decrypt(sealed))), values[1:])
    assert pk.digest(rows[:0]) == hashlib.sha256().digest()


def test_bfloat16_and_weights_are_their_bytes():
    weights = torch.nn.Linear(33, 5).to("cuda", torch.bfloat16).weight
    raw = weights.detach().cpu().view(torch.uint8).numpy()
    in_jax = jax.numpy.asarray(raw.view(jax.numpy.bfloat16))
    for same in (weights, weights.cpu(), weights.detach().cpu().pin_memory(), in_jax, np.asarray(in_jax)):
        assert pk.hash(same).tobytes() == digests_of(raw)


def test_work_on_another_stream_is_waited_for(values):
    source = torch.from_numpy(values).cuda()
    pk.hash(source)  # So that nothing is compiled below.
    with torch.cuda.stream(torch.cuda.Stream()):
        late = torch.zeros_like(source)
        torch.cuda.synchronize()
        torch.cuda._sleep(DELAY)
        late.copy_(source)
        assert pk.hash(late).tobytes() == digests_of(values)

    stream = torch.cuda.Stream()
    with cupy.cuda.ExternalStream(stream.cuda_stream), torch.cuda.stream(stream):
        late = cupy.zeros(values.shape, np.uint8)
        torch.cuda.synchronize()
        torch.cuda._sleep(DELAY)
        torch.from_dlpack(late).copy_(source)
        assert pk.hash(late).tobytes() == digests_of(values)


def test_a_tensor_may_die_while_work_on_it_is_queued(values):
    source = torch.from_numpy(values).cuda()
    holder, junk = [source.clone()], []

    def replace():
        holder.clear()
        with torch.cuda.stream(torch.cuda.default_stream()):
            junk.extend(torch.zeros_like(source) for _ in range(8))

    pk.hash(source)
    torch.cuda._sleep(DELAY)
    timer = threading.Timer(0.02, replace)
    timer.start()
    digests = pk.hash(holder[0])
    timer.join()
    assert (digests.tobytes(), len(junk)) == (digests_of(values), 8)


def test_a_result_may_die_while_a_stream_still_reads_it(values):
    source = torch.from_numpy(values).cuda()
    other = source + 1
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda.synchronize()
        digests = torch.from_dlpack(pk.hash(source))
        kept = torch.empty_like(digests)
        torch.cuda._sleep(DELAY)
        kept.copy_(digests)
    del digests
    pk.hash(other)
    torch.cuda.synchronize()
    assert kept.cpu().numpy().tobytes() == digests_of(values)


def download_column(column, arrow_type, sizes):
    _, capsule = column.__arrow_c_device_array__()
    chunk = struct_in(capsule, b"arrow_device_array", DeviceChunk)
    assert chunk.device_type == 2
    parts = [np.empty(size, np.uint8) for size in sizes]
    for i, part in enumerate(parts):
        cupy.cuda.runtime.memcpy(part.ctypes.data, chunk.buffers[i], part.size, cupy.cuda.runtime.memcpyDeviceToHost)
    return pa.Array.from_buffers(arrow_type, chunk.length, [pa.py_buffer(part) for part in parts]).to_pylist()


def test_an_arrow_column_on_the_card_is_read_after_its_event():
    texts = [None if i % 3 == 0 else b"value %d" % i for i in range(40)]
    ready = [torch.frombuffer(bytearray(part), dtype=torch.uint8).cuda() for part in pa.array(texts).buffers()]
    parts = [torch.zeros_like(part) for part in ready]
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(DELAY)
        for part, source in zip(parts, ready, strict=True):
            part.copy_(source)
        event = torch.cuda.current_stream().record_event()
    fields = {"length": 29, "offset": 11, "device_type": 2}
    fields["sync_event"] = ctypes.pointer(ctypes.c_void_p(event.cuda_event))
    column = DeviceColumn(pa.binary(), [part.data_ptr() for part in parts], **fields)
    assert download_column(pk.hash(column), pa.binary(32), [4, 29 * 32]) == sha256_each(texts[11:])
    cipher, size = pk.AesGcm(KEY), sum(len(text) for text in texts[11:] if text)
    opened = cipher.decrypt(cipher.encrypt(column), strict=False)
    assert download_column(opened, pa.binary(), [4, 30 * 4, size]) == texts[11:]


def test_what_cannot_be_used_is_refused():
    rows = torch.zeros(4, 4, device="cuda")
    with pytest.raises(pk.BadArgument, match="contiguous"):
        pk.digest(rows.T)
    with pytest.raises(pk.BadArgument, match="cuda:0"):
        pk.digest(rows, device="opencl")
    with pytest.raises(pk.BadArgument, match="stream 0"):
        pk.hash(rows).__dlpack__(stream=0)
    with pytest.raises(BufferError, match="conjugate"):
        pk.digest(rows.to(torch.complex64).conj())
