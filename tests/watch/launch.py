# launch.py ITERATIONS plain|cycle|keep|tuples: launches a kernel in a loop. Its events may become
# cyclic garbage or be kept in a list, or it makes tuples in the way that fills their free list.
import sys

import numpy
import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
kernel = cl.Program(context, "kernel void k(global float *a) { a[0] += 1; }").build().k
data = numpy.zeros(1, numpy.float32)
kept = []
for _ in range(int(sys.argv[1])):
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
    cycle = [kernel(queue, data.shape, None, buffer)]
    if sys.argv[2] in ("cycle", "keep"):
        cycle.append(cycle)
    if sys.argv[2] == "tuples":
        shape = tuple(n for n in range(3))
    cl.enqueue_copy(queue, data, buffer)
    if sys.argv[2] == "keep":
        kept.append(cycle[0])
