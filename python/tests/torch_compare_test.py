"""thaw.compare on PyTorch's functions and modules."""

import copy
import functools

import pytest
import thaw

torch = pytest.importorskip("torch")
F = torch.nn.functional


def normal(*shape, dtype=torch.float32):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0)).to(dtype)


@pytest.fixture
def compare(tmp_path):
    return functools.partial(thaw.compare, save_cases=tmp_path)


def attention(q, k, v):
    return torch.softmax(q @ k.mT / q.shape[-1] ** 0.5, -1) @ v


def attention_scaled_first(q, k, v):
    return (q * q.shape[-1] ** -0.5 @ k.mT).log_softmax(-1).exp() @ v


def rms_norm(x, weight):
    wide = x.float()
    return weight * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype)


def cross_entropy(logits, labels):
    return -logits.log_softmax(-1).gather(-1, labels[:, None]).mean()


class Silu(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, slope):
        ctx.save_for_backward(x)
        ctx.slope = slope
        return F.silu(x)

    @staticmethod
    def backward(ctx, grad):
        [x] = ctx.saved_tensors
        s = x.sigmoid()
        return grad * s * (1 + ctx.slope * x * (1 - s)), None


RIGHT = {
    "attention": (attention, attention_scaled_first, *[normal(2, 3, 16, 8)] * 3),
    "halves": (
        rms_norm,
        lambda x, w: F.rms_norm(x, w.shape, w, 1e-6),
        normal(4, 64).bfloat16(),
        torch.ones(64).bfloat16(),
    ),
    "loss": (F.cross_entropy, cross_entropy, normal(4, 256), torch.tensor([90, 17, 241, 33])),
    "view": (lambda x: x.T.contiguous(), lambda x: x.T, normal(3, 5)),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_rewrite_passes(compare, name):
    compare(*RIGHT[name]).assert_passed()


def test_modules_are_compared_with_their_parameters_gradients(compare):
    old = torch.nn.Sequential(torch.nn.Conv2d(2, 3, 3, stride=2), torch.nn.Tanh())
    new = copy.deepcopy(old).to(memory_format=torch.channels_last)
    report = compare(old, new, normal(4, 2, 9, 7), gradients=True)
    report.assert_passed()
    assert "Tensor grad_0_weight_" in report.declaration
    assert 'out: [M, 3, "floor((N + 1) / 2) - 1"' in report.declaration
    with torch.no_grad():
        new[0].bias[2] += 1e-3
    assert compare(old, new, normal(4, 2, 9, 7)).results[0].verdict == "native_wrong"


def test_a_wrong_backward_pass_is_found_and_reproduced(compare):
    compare(F.silu, lambda x: Silu.apply(x, 1), normal(20), gradients=True).assert_passed()

    def new(x):
        return Silu.apply(x, 0.999)

    report = compare(F.silu, new, normal(20), gradients=True)
    assert [row.verdict for row in report.results] == ["match", "native_wrong"]
    printed = []
    exec(report.findings[0].reproducer, {"old": F.silu, "new": new, "print": printed.append})
    assert not torch.allclose(printed[0][0], printed[1][0], rtol=1e-6, atol=0)


def test_a_gradient_that_is_zero_may_be_a_rounding_error(compare):
    def layer_norm(x, w):
        centred = x - x.mean(-1, keepdim=True)
        return centred * (centred.square().mean(-1, keepdim=True) + 1e-5).rsqrt() * w

    def fused(x, w):
        return F.layer_norm(x, w.shape, w)

    compare(layer_norm, fused, normal(4, 32), normal(32), gradients=True).assert_passed()


def test_a_new_modules_ones_hide_nothing(compare):
    class Forgetful(torch.nn.RMSNorm):
        def forward(self, x):
            return F.rms_norm(x, self.normalized_shape, None, self.eps)

    old = torch.nn.RMSNorm(8, 1e-6)
    compare(old, copy.deepcopy(old), normal(4, 8)).assert_passed()
    assert not compare(old, Forgetful(8, 1e-6), normal(4, 8)).passed
    assert not compare(
        old, copy.deepcopy(old).requires_grad_(False), normal(4, 8), gradients=True
    ).passed
    assert (old.weight == 1).all()


def test_an_ignored_label_is_drawn_and_free_ties_are_not(compare):
    examples = normal(4, 256), torch.tensor([90, -100, 241, 33])
    report = compare(F.cross_entropy, lambda x, t: cross_entropy(x, t.clamp(min=0)), *examples)
    assert report.findings[0].cases > 100

    def stable_top(x):
        return [each[:, :3] for each in x.sort(descending=True, stable=True)]

    compare(lambda x: x.topk(3), stable_top, normal(4, 20)).assert_passed()


def test_what_a_kernel_allocates_is_poisoned_and_guarded(compare):
    def short(x):
        out = torch.empty_like(x)
        out[: len(x) // 2 * 2] = -x[: len(x) // 2 * 2]
        return out

    assert "unwritten" in {each.kind for each in compare(torch.neg, short, normal(8)).findings}


def test_a_lazy_subclass_is_no_result(compare):
    class Lazy(torch.Tensor):
        pass

    assert "no plain tensor" in str(compare(torch.neg, lambda x: (-x).as_subclass(Lazy), normal(8)))


def test_it_works_after_this_process_has_used_threads_and_autograd(compare):
    big = normal(512, 512).requires_grad_()
    (big @ big).exp().sum().backward()
    compare(torch.exp, lambda x: x.exp(), big, gradients=True).assert_passed()


def test_a_compiled_function_is_never_quietly_run_as_it_was_written(compare):
    def backend(graph, inputs):
        # It is wrong only for a shape that comes after many recompilations.
        return lambda *xs: [each + (len(each) == 513) for each in graph(*xs)]

    new = torch.compile(lambda x: x.neg(), backend=backend, dynamic=False)
    assert (
        compare(torch.neg, new, normal(8), layouts=False, domain={"N": [1, 513]}).results[0].verdict
        == "native_wrong"
    )
