"""PyTorch's tensors."""

import contextlib
from collections.abc import Callable
from typing import Any

import torch
from torch.utils import dlpack

from .arrays import Arrays
from .engine import Loan


def _bytes_of(tensor: Any) -> Any:
    dense = (
        tensor.detach().resolve_conj().resolve_neg().clone(memory_format=torch.contiguous_format)
    )
    return dense.view(-1).view(torch.uint8)


class Library(Arrays):
    allocators = (
        (torch, "empty", False),
        (torch, "empty_like", False),
        (torch, "empty_strided", False),
        (torch.Tensor, "new_empty", False),
        (torch, "zeros", True),
        (torch, "zeros_like", True),
        (torch.Tensor, "new_zeros", True),
    )
    _stream: int | None = None

    def take(self, loan: Loan, on_gpu: bool) -> Any:
        if 0 in loan.sizes:
            return torch.ones(
                loan.sizes, dtype=self.dtype(loan.dtype), device="cuda" if on_gpu else "cpu"
            )
        return dlpack.from_dlpack(loan.hand_over())

    def give(self, answer: int, array: Any) -> None:
        # A subclass could put off its work until its elements are asked for.
        if type(array) not in (torch.Tensor, torch.nn.Parameter) or array.layout != torch.strided:
            raise TypeError(f"a {type(array).__name__} of layout {array.layout} is no plain tensor")
        tensor = array.detach().resolve_conj().resolve_neg()
        self.engine.give(answer, dlpack.to_dlpack(tensor), source=tensor)

    def is_array(self, value: object) -> bool:
        return isinstance(value, torch.Tensor)

    def dtype(self, name: str) -> Any:
        return getattr(torch, name)

    def device(self, name: str) -> object:
        return torch.device(name)

    def generator(self, seed: int, on_gpu: bool) -> object:
        return torch.Generator("cuda" if on_gpu else "cpu").manual_seed(seed)

    def running(
        self, stream: int | None, loans: list[Loan]
    ) -> contextlib.AbstractContextManager[object]:
        setting = contextlib.ExitStack()
        setting.enter_context(torch.no_grad())
        self._stream = stream
        if stream is not None and stream != torch.cuda.current_stream().cuda_stream:
            setting.enter_context(
                torch.cuda.stream(
                    torch.cuda.ExternalStream(stream) if stream else torch.cuda.default_stream()
                )
            )
        return setting

    def is_out_of_memory(self, error: BaseException) -> bool:
        return isinstance(
            error, MemoryError | torch.cuda.OutOfMemoryError
        ) or "can't allocate memory" in str(error)

    def address(self, array: Any) -> int | None:
        return array.data_ptr() if array.numel() else None

    def bits(self, array: Any) -> Any:
        return _bytes_of(array)

    def has_bits(self, array: Any, bits: Any) -> bool:
        return bool(torch.equal(_bytes_of(array), bits))

    def guard(self, array: Any, allocate: Callable[[int, bool], Loan | None], clear: bool) -> Any:
        if torch.compiler.is_compiling() or not self._can_guard(array):
            return array
        loan = allocate(array.untyped_storage().nbytes(), array.is_cuda)
        if loan is None:
            return array
        # Not a view, which autograd would treat in its own way.
        array.set_(self.take(loan, array.is_cuda).untyped_storage(), 0, array.shape, array.stride())
        return array.zero_() if clear else array

    def _can_guard(self, tensor: Any) -> bool:
        if (
            type(tensor) is not torch.Tensor
            or tensor.layout != torch.strided
            or tensor.requires_grad
        ):
            return False
        if torch._C._functorch.is_functorch_wrapped_tensor(tensor) or torch._is_functional_tensor(
            tensor
        ):
            return False
        if tensor.is_cuda:  # The poison is written on thaw's stream.
            stream = torch.cuda.current_stream().cuda_stream
            return bool(tensor.get_device() == 0 and stream == self._stream)
        return tensor.is_cpu and not (self._stream is not None and tensor.is_pinned())
