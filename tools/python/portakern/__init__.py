"""Hashing, proof-of-work search, AES and big integers on any OpenCL device, and on CUDA tensors."""

from portakern._native import *  # noqa: F403
from portakern._native import __version__ as __version__
