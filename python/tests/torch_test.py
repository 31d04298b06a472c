"""thaw beside PyTorch, on the CPU and on CUDA."""

import operator
import warnings

import pytest
import thaw

torch = pytest.importorskip("torch", reason="PyTorch is not installed")

needs_gpu = pytest.mark.skipif(
    not (thaw.cuda.is_available() and torch.cuda.is_available()), reason="there is no GPU"
)
DTYPES = ["uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def device(request):
    return request.param


class Hidden:
    """An array that does not tell its stream, as those of most libraries do not."""

    def __init__(self, tensor):
        self.__dlpack__, self.__dlpack_device__ = tensor.__dlpack__, tensor.__dlpack_device__


@pytest.mark.parametrize("wrap", [Hidden, thaw.from_dlpack])
@pytest.mark.parametrize("dtype", DTYPES)
def test_tensors_go_in_and_out_without_a_copy(device, dtype, wrap):
    x = torch.arange(24, device=device).to(getattr(torch, dtype)).view(4, 6)[1:, ::2].T
    expected = -x
    result = thaw.neg(wrap(x))
    assert (result.dtype, result.device, result.tolist()) == (
        dtype,
        str(x.device),
        expected.tolist(),
    )
    back = torch.from_dlpack(result)
    assert back.data_ptr() == result.data_ptr()
    assert torch.equal(back, expected)
    thaw.neg_(wrap(x))
    assert torch.equal(x, expected)


@pytest.mark.parametrize("route", ["legacy", "native"])
def test_results_agree_with_pytorchs(device, route):
    x = torch.rand(300, 200, device=device, generator=torch.Generator(device).manual_seed(1)) + 1
    with thaw.route(route):
        torch.testing.assert_close(thaw.log2(x), x.log2())
        torch.testing.assert_close(thaw.var(x, 1), x.var(1))
        assert thaw.std(x, unbiased=False).item() == pytest.approx(x.std(correction=0).item(), 1e-4)
        assert thaw.geometric_(x, 0.5).mean().item() == pytest.approx(2, abs=0.1)


def test_an_empty_out_is_resized(device):
    out = torch.empty(0, device=device)
    assert thaw.neg(torch.ones(2, 3, device=device), out=out) is out
    assert out.tolist() == [[-1] * 3] * 2


def quietly(make):
    """For the parts of PyTorch that warn of being prototypes, or of being on their way out."""
    with warnings.catch_warnings(action="ignore"):
        return make()


@pytest.mark.parametrize("dtype", DTYPES)
def test_a_result_is_a_tensor_of_pytorchs_own(device, dtype):
    x = torch.arange(24, device=device).to(getattr(torch, dtype)).view(4, 6)[1:, ::2].T
    result = thaw.neg(x)
    assert type(result) is torch.Tensor
    assert torch.equal(result, -x)
    # A copy would be row-major, and memory that came through DLPack could not grow.
    assert (result.dtype, result.stride()) == (x.dtype, (1, 3))
    assert result.resize_(1000).numel() == 1000


@pytest.mark.parametrize("route", ["legacy", "native", "shadow@100%"])
@pytest.mark.parametrize(
    "call",
    [
        lambda lib, x: lib.sub(1, x),
        lambda lib, x: lib.sqrt(x.int()),
        lambda lib, x: lib.mul(x.half(), x[0, 0].double()),
        lambda lib, x: lib.var_mean(x, 0),
        lambda lib, x: lib.sum(x),
        lambda lib, x: lib.neg(x[:0]),
        lambda lib, x: lib.neg(x[:, None]),
        lambda lib, x: lib.log2(x.repeat(100, 100)),
        lambda lib, x: lib.neg(x, out=None),
    ],
)
def test_every_kind_of_call_returns_pytorchs_tensors(device, route, call):
    x = torch.arange(1.0, 7, device=device).view(2, 3)
    with thaw.route(route):
        torch.testing.assert_close(call(thaw, x), call(torch, x))


def test_one_tensor_of_pytorchs_is_enough(device):
    x = torch.ones(2, device=device)
    tensor = thaw.from_dlpack(x)
    for result in (thaw.add(tensor, x), thaw.add(x, tensor), tensor + x):
        assert (type(result), result.tolist()) == (torch.Tensor, [2, 2])
    assert type(tensor + tensor) is thaw.Tensor


def test_a_result_is_freed_with_its_last_user():
    result = thaw.neg(torch.ones(2))
    storage = torch.multiprocessing.reductions.StorageWeakRef(result.untyped_storage())
    assert not storage.expired()
    del result
    assert storage.expired()


def test_a_result_follows_inference_mode_and_not_the_default_device():
    x = torch.ones(2)
    with torch.inference_mode(), torch.device("meta"):
        result = thaw.neg_(thaw.neg(x))
    assert (result.is_inference(), result.tolist()) == (True, [1, 1])


def test_a_result_that_pytorch_has_no_room_for_is_an_error(device):
    with pytest.raises(thaw.Error, match=r"PyTorch cannot make .* memory"):
        thaw.neg(torch.ones(1, device=device).expand(2**50))


@pytest.mark.parametrize(
    "removed",
    [
        "torch.Tensor.__dlpack_c_exchange_api__",
        "torch._C._dynamo.guards._empty_strided_cpu, torch._C._dynamo.guards._empty_strided_cuda",
        "torch._C._len_torch_dispatch_stack",
    ],
)
def test_a_pytorch_that_lacks_a_shortcut_serves_too(fresh_python, removed):
    code = f"""
import thaw, torch
del {removed}
for device in ["cpu"] + ["cuda"] * (thaw.cuda.is_available() and torch.cuda.is_available()):
    x = torch.arange(6.0, device=device).view(2, 3).T
    assert torch.equal(thaw.neg(x), -x)
    assert thaw.neg_(x)._version == 1
print("done")
"""
    assert fresh_python(code) == "done"


class TestAutograd:
    @pytest.mark.parametrize(
        "write",
        [
            thaw.neg_,
            lambda x: thaw.neg_(x[1:]),
            lambda x: thaw.add_(other=1, x=x),
            lambda x: thaw.uniform_(x),
            lambda x: thaw.neg(x.clone(), out=x),
            lambda x: thaw.var_mean(x.expand(2, 3).clone(), 0, out=(x.clone(), x)),
            lambda x: thaw.from_dlpack(x).neg_(),
            lambda x: operator.iadd(thaw.from_dlpack(x)[1:], 1),
            lambda x: operator.setitem(thaw.from_dlpack(x), 0, x[1]),
            lambda x: thaw.neg(x.clone(), out=thaw.from_dlpack(x)),
        ],
    )
    def test_a_write_to_a_saved_tensor_fails_the_backward_pass(self, device, write):
        x = torch.tensor([1.0, 2.0, 3.0], device=device)
        loss = (torch.ones_like(x, requires_grad=True) * x).sum()
        write(x)
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            loss.backward()

    def test_a_read_does_not(self, device):
        x = torch.tensor([1.0, 2.0, 3.0], device=device)
        weight = torch.ones_like(x, requires_grad=True)
        loss = (weight * x).sum()
        thaw.add_(thaw.neg(x), x)
        thaw.from_dlpack(x).clone().neg_()
        with pytest.raises(TypeError):
            thaw.neg_(x, 1)
        loss.backward()
        assert weight.grad.tolist() == [1, 2, 3]

    def test_a_tensor_that_requires_grad_is_taken_only_where_no_gradient_is_recorded(self, device):
        weight = torch.nn.Parameter(torch.ones(2, device=device))
        loss = (weight * weight).sum()
        with pytest.raises(thaw.Error, match="requires grad"):
            thaw.neg_(weight)
        with torch.no_grad():
            assert thaw.neg(thaw.neg_(weight)).tolist() == [1, 1]
            with pytest.raises(thaw.Error, match="requires grad"):
                thaw.from_dlpack(weight)
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            loss.backward()

    def test_an_op_can_be_the_body_of_a_custom_function(self, device):
        class Exp(torch.autograd.Function):
            @staticmethod
            def forward(context, x):
                context.save_for_backward(result := thaw.exp(x))
                return result

            @staticmethod
            def backward(context, gradient):
                return thaw.mul(gradient, *context.saved_tensors)

        x = torch.tensor([0.5, -1], dtype=torch.float64, device=device, requires_grad=True)
        assert torch.autograd.gradcheck(Exp.apply, x)

    def test_a_tangent_is_not_dropped(self):
        forward_ad, x = torch.autograd.forward_ad, torch.ones(2)
        with forward_ad.dual_level():
            dual = quietly(lambda: forward_ad.make_dual(x.clone(), x))
            with pytest.raises(thaw.Error, match="tangent"):
                thaw.neg(dual)
            assert thaw.neg(x).tolist() == thaw.neg(dual.detach()).tolist() == [-1, -1]


@pytest.mark.parametrize("use", [thaw.neg, thaw.neg_, thaw.from_dlpack])
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda x: x.requires_grad_(), "detach"),
        (lambda x: x.cfloat().conj().imag, "resolve_neg"),
        (lambda x: x.cfloat().conj().imag.as_strided([2], [1]), "resolve_neg"),
        (lambda x: x.cfloat().conj(), "no dtype"),
        (lambda x: torch.masked.masked_tensor(x, x > 1), "__torch_dispatch__"),
        (lambda x: torch.nested.nested_tensor([x, x[1:]], layout=torch.jagged), "__torch_dispatch"),
        (lambda x: torch.nested.nested_tensor([x, x[1:]]), "cannot use this"),
        (lambda x: torch.quantize_per_tensor(x, 0.5, 1, torch.quint8), "cannot use this"),
        (lambda x: torch._efficientzerotensor(2), "cannot use this"),
        (lambda x: x.to_sparse(), "cannot use this"),
        (lambda x: x[None].to_sparse_csr(), "cannot use this"),
        (lambda x: x.to("meta"), "cannot use this"),
    ],
)
def test_a_tensor_that_is_more_than_its_memory_is_refused(make, message, use):
    tensor = quietly(lambda: make(torch.ones(2)))
    with pytest.raises(thaw.Error, match=message):
        use(tensor)


@pytest.mark.parametrize(
    "transform",
    [
        lambda x: torch.vmap(thaw.neg)(x),
        lambda x: torch.func.grad(thaw.sum)(x),
        lambda x: torch.func.jvp(thaw.neg, (x,), (x,)),
        lambda x: torch.func.functionalize(thaw.neg_)(x),
        lambda x: torch.jit.trace(lambda y: thaw.neg(y), x),
        lambda x: torch.fx.experimental.proxy_tensor.make_fx(lambda y: thaw.neg(y))(x),
    ],
)
def test_a_transform_that_cannot_see_into_a_call_is_refused(transform):
    pytest.importorskip("torch.fx.experimental.proxy_tensor")
    with pytest.raises(thaw.Error, match=r"cannot use this|is tracing"):
        quietly(lambda: transform(torch.ones(2, 2)))


def test_a_write_to_a_lazy_copy_spares_the_original():
    x = torch.ones(2)
    assert thaw.neg_(x._lazy_clone()).tolist() == [-1, -1]
    assert x.tolist() == [1, 1]


def test_a_view_outlives_its_tensors_change_of_memory():
    x = torch.ones(1000)
    tensor = thaw.from_dlpack(x)
    storage = torch.multiprocessing.reductions.StorageWeakRef(x.untyped_storage())
    x.data = torch.zeros(1000)
    assert not storage.expired()
    assert set(tensor.tolist()) == {1}
    del tensor
    assert storage.expired()


@pytest.mark.parametrize("convert", [torch.asarray, torch.as_tensor, torch.tensor])
@pytest.mark.parametrize("dtype", ["uint8", "int32", "bfloat16", "float32", "float64"])
def test_a_conversion_by_pytorch_is_right_or_raises(device, dtype, convert):
    x = torch.arange(8, device=device).view(2, 4).to(getattr(torch, dtype))
    try:
        seen = convert(thaw.from_dlpack(x))
    except (BufferError, RuntimeError, TypeError):
        return
    assert (seen.dtype, seen.tolist()) == (x.dtype, x.tolist())


@pytest.mark.parametrize("apply", [operator.iadd, operator.isub, operator.imul, operator.eq])
def test_an_operator_of_pytorchs_refuses_a_thaw_tensor(apply):
    x = torch.ones(2)
    with pytest.raises(TypeError, match=r"thaw\.Tensor"):
        apply(x, thaw.from_dlpack(x.clone()))


def test_pytorchs_names_are_understood(device):
    tensor = thaw.empty(torch.Size([2]), torch.bfloat16, torch.device(device))
    assert torch.from_dlpack(tensor).dtype == torch.bfloat16


@pytest.mark.parametrize("order", ["thaw, torch", "torch, thaw"])
def test_either_may_be_imported_first(fresh_python, order):
    code = f"""
import {order}
thaw.set_num_threads(2)
for device in ["cpu"] + ["cuda"] * (thaw.cuda.is_available() and torch.cuda.is_available()):
    for route in ("legacy", "native"):
        with thaw.route(route):
            x = thaw.empty(4_000_000, device=device).geometric_(0.5)
            assert torch.equal(torch.from_dlpack(-x), -torch.from_dlpack(x))
print(len({{line.split()[-1] for line in open("/proc/self/maps") if "/libgomp" in line}}) <= 1)
"""
    assert fresh_python(code) == "True"


def test_long_and_short_calls_on_several_threads_do_not_block_each_other(fresh_python):
    # A long call takes the GIL back to allocate, while a short one keeps it as it waits for a lock.
    code = """
import threading, thaw, torch
thaw.set_routes("shadow@100%")
right = []
def work(size):
    x = torch.empty(size)
    right.extend(torch.equal(thaw.neg(thaw.uniform_(x)), -x) for _ in range(50))
threads = [threading.Thread(target=work, args=(size,)) for size in (10, 10, 50_000, 50_000)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(sum(right))
"""
    assert fresh_python(code) == "200"


@pytest.mark.parametrize("length", [0, 1, 2, 5])
def test_an_out_takes_the_length_that_the_kernel_decides(length):
    x = torch.tensor([1, 0, 3])
    assert thaw.masked_select(x, x > 0, out=torch.full((length,), 9)).tolist() == [1, 3]
