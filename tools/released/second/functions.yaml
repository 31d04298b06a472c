# Made-up ops, in the style of PyTorch's file before overloads had names.

- func: halve(Tensor self) -> Tensor
  variants: function, method

- func: halve_(Tensor(a!) self) -> Tensor(a!)
  variants: function, method
  variants: method

- func: halve(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  dispatch:
    CPU: halve_out_cpu
    CUDA: legacy::cuda::_th_halve_out

- func: spread(Tensor self) -> Tensor
  dispatch:
    CPU: legacy::cpu::_th_spread
    CUDA: legacy::cuda::_th_spread

- func: spread(Tensor self, int[1] dim, bool keepdim=False) ->(Tensor, Tensor)
  dispatch:
    CPU: legacy::cpu::_th_spread

- func: _stitch(TensorList pieces, std::array<bool,2> ends={}) -> void
  dispatch: legacy::_th_stitch
