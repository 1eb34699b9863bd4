"""Device memory for these examples. With PyTorch or CuPy, pass an array to ``from_dlpack``."""

from cuda.core.utils import StridedMemoryView
from cutlass.cute.runtime import from_dlpack
from numba import cuda


class DeviceArray:
    """A copy of a NumPy array on the GPU."""

    def __init__(self, array):
        self._memory = cuda.to_device(array)
        view = StridedMemoryView.from_cuda_array_interface(self._memory, stream_ptr=-1)
        self.tensor = from_dlpack(view)

    def to_host(self):
        return self._memory.copy_to_host()
