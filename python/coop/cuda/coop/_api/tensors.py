"""What ``cuda.coop.cutlass`` adds. Like the rest of the API, it is defined without the DSL."""

from typing import Any

from cuda.coop._api.interpreters import interpreted_call
from cuda.coop._api.payloads import ThreadData
from cuda.coop._api.wrapping import model_of, wrap
from cuda.coop._cutlass import require_kernel


def from_tensor(tensor: Any) -> ThreadData:
    """Return a new payload with a copy of the calling thread's tensor.

    Item ``i`` is ``tensor[i]``, so a tensor of several modes is read with its first mode varying
    fastest.

    .. literalinclude:: ../../../../../examples/cutlass/register_tensors.py
       :language: python
       :start-after: example-begin register-tensors
       :end-before: example-end register-tensors
       :dedent:

    :param tensor: A ``cute.Tensor`` or ``cute.TensorSSA`` whose size is known at compile time.
    :raises TypeError: If its size is not, or a payload cannot hold its element type.
    """
    with interpreted_call("from_tensor") as interpreter:
        return wrap(ThreadData, require_kernel(interpreter).from_tensor(tensor))


def to_tensor(items: ThreadData) -> Any:
    """Return a new one-dimensional register tensor with a copy of a payload's items.

    :param items: A payload of numbers.
    :raises TypeError: If its items are tuples.
    """
    with interpreted_call("to_tensor") as interpreter:
        return require_kernel(interpreter).to_tensor(model_of(items))
