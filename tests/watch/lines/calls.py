"""Leaks buffers through ctypes and generated code. With arguments, it is a launcher of two ranks."""
import ctypes
import os
import subprocess
import sys

cl = ctypes.CDLL("libOpenCL.so.1")
if sys.argv[1:]:
    cl.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
    for rank in "01":
        subprocess.run(sys.argv[1:], env=dict(os.environ, PMI_RANK=rank), check=True)
    sys.exit()
cl.clCreateContextFromType.restype = ctypes.c_void_p
context = cl.clCreateContextFromType(None, ctypes.c_ulong(0xFFFFFFFF), None, None, None)
create = eval("lambda *arguments: cl.clCreateBuffer(*arguments)")
for _ in range(300):
    create(ctypes.c_void_p(context), ctypes.c_ulong(0), ctypes.c_size_t(4096), None, None)
