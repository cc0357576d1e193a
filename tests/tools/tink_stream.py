"""Tink's own AES256_GCM_HKDF_1MB, as an oracle for the files of `portakern encrypt`.

Usage: tink_stream.py (encrypt | decrypt) (key | passphrase) SECRET_FILE INPUT...
Each INPUT gives INPUT.tink. The header and scrypt follow docs/encryption.md.
"""

import hashlib
import io
import os
import sys
from pathlib import Path

import tink
from tink import secret_key_access, streaming_aead
from tink.proto import aes_gcm_hkdf_streaming_pb2, tink_pb2

HEADER_SIZE = 32


class KeptBytes(io.BytesIO):
    def close(self) -> None:
        """Tink closes what it has written to, which would drop the bytes."""


def cipher_for(header: bytes, secret: str) -> streaming_aead.StreamingAead:
    if header[11] == 1:
        key = bytes.fromhex(secret)
    else:
        n, r, p = 1 << header[12], header[13], header[14]
        key = hashlib.scrypt(secret.encode(), salt=header[16:], n=n, r=r, p=p, maxmem=1 << 30, dklen=32)
    handle = tink.new_keyset_handle(streaming_aead.streaming_aead_key_templates.AES256_GCM_HKDF_1MB)
    keyset = tink_pb2.Keyset.FromString(tink.proto_keyset_format.serialize(handle, secret_key_access.TOKEN))
    stored = aes_gcm_hkdf_streaming_pb2.AesGcmHkdfStreamingKey.FromString(keyset.key[0].key_data.value)
    stored.key_value = key
    keyset.key[0].key_data.value = stored.SerializeToString()
    handle = tink.proto_keyset_format.parse(keyset.SerializeToString(), secret_key_access.TOKEN)
    return handle.primitive(streaming_aead.StreamingAead)


def encrypt(kind: str, secret: str, plain: bytes) -> bytes:
    rest = bytes([1]) + bytes(20) if kind == "key" else bytes([2, 10, 3, 2, 0]) + os.urandom(16)
    header = b"portakern\0\1" + rest
    sealed = KeptBytes()
    with cipher_for(header, secret).new_encrypting_stream(sealed, header) as stream:
        stream.write(plain)
    return header + sealed.getvalue()


def decrypt(secret: str, file: bytes) -> bytes:
    header = file[:HEADER_SIZE]
    with cipher_for(header, secret).new_decrypting_stream(io.BytesIO(file[HEADER_SIZE:]), header) as stream:
        return stream.read()


def main(direction: str, kind: str, secret_file: str, *inputs: str) -> None:
    streaming_aead.register()
    secret = Path(secret_file).read_text(encoding="utf-8").splitlines()[0]
    for name in inputs:
        content = Path(name).read_bytes()
        result = encrypt(kind, secret, content) if direction == "encrypt" else decrypt(secret, content)
        Path(name + ".tink").write_bytes(result)


if __name__ == "__main__":
    main(*sys.argv[1:])
