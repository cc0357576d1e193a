"""Oracles, and producers that speak the protocols by hand, so that a test can bend each field."""

import ctypes
import hashlib
import subprocess
import sys
import textwrap
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64
from ctypes import c_void_p as pointer

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

KEY = bytes(range(32))


def sha256_each(messages):
    encoded = (message.encode() if isinstance(message, str) else message for message in messages)
    return [None if message is None else hashlib.sha256(message).digest() for message in encoded]


def open_value(sealed, aad=b"", key=KEY):
    return None if sealed is None else AESGCM(key).decrypt(sealed[:12], sealed[12:], aad)


def run_python(program):
    command = [sys.executable, "-c", textwrap.dedent(program)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def capsule_of(struct, name):
    new = ctypes.PYFUNCTYPE(ctypes.py_object, pointer, c_char_p, pointer)(("PyCapsule_New", ctypes.pythonapi))
    return new(ctypes.addressof(struct), name, None)


def struct_in(capsule, name, kind):
    get = ctypes.PYFUNCTYPE(pointer, ctypes.py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))
    return kind.from_address(get(capsule, name))


Callback = CFUNCTYPE(None, pointer)


class Managed(Structure):
    _fields_ = (
        *(("major", c_uint32), ("minor", c_uint32), ("context", pointer), ("deleter", Callback), ("flags", c_uint64)),
        *(("data", pointer), ("device_type", c_int32), ("device_id", c_int32), ("dimensions", c_int32)),
        *(("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16)),
        *(("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)), ("byte_offset", c_uint64)),
    )


class Tensor:
    """A read-only DLPack tensor of bytes, which counts the calls of its deleter."""

    def __init__(self, data, shape, **fields):
        self.deleted = 0
        self.shape = (c_int64 * len(shape))(*shape)
        usual = {"major": 1, "flags": 1, "device_type": 1, "code": 1, "bits": 8, "lanes": 1}
        self.managed = Managed(
            data=data, dimensions=len(shape), shape=self.shape, deleter=Callback(self.delete), **(usual | fields)
        )

    def delete(self, _):
        self.deleted += 1

    def __dlpack_device__(self):
        return self.managed.device_type, 0

    def __dlpack__(self, stream=None, max_version=None):
        return capsule_of(self.managed, b"dltensor_versioned")


class DeviceChunk(Structure):
    _fields_ = (
        *((name, c_int64) for name in ("length", "null_count", "offset", "buffer_count", "child_count")),
        *(("buffers", POINTER(pointer)), ("children", pointer), ("dictionary", pointer)),
        *(("release", Callback), ("owner", pointer), ("device_id", c_int64), ("device_type", c_int32)),
        *(("sync_event", POINTER(pointer)), ("reserved", c_int64 * 3)),
    )


class DeviceColumn:
    """An Arrow device array over these addresses."""

    def __init__(self, arrow_type, buffers, **fields):
        self.type = arrow_type
        self.buffers = (pointer * len(buffers))(*buffers)
        usual = {"null_count": -1, "device_type": 1, "release": Callback(lambda _: None)}
        self.chunk = DeviceChunk(buffer_count=len(buffers), buffers=self.buffers, **(usual | fields))

    def __arrow_c_device_array__(self, requested_schema=None):
        return self.type.__arrow_c_schema__(), capsule_of(self.chunk, b"arrow_device_array")
