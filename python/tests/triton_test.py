"""On a GPU: Triton kernels, right and faulty, the tricks of streams, and loaded ops."""

import functools

import pytest
import thaw

torch = pytest.importorskip("torch")
triton = pytest.importorskip("triton")
tl = triton.language
pytestmark = [
    pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU"),
    pytest.mark.filterwarnings("ignore"),
]


def normal(*shape, dtype=torch.float32):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape))).to("cuda", dtype)


@pytest.fixture
def compare(tmp_path):
    def run(*arguments, **keywords):
        report = thaw.compare(*arguments, save_cases=tmp_path, **keywords)
        print(report)
        return report

    return run


@triton.jit(do_not_specialize=["n", "row_step", "step"])
def softmax_kernel(x, out, n, row_step, step, BLOCK: tl.constexpr, FAULT: tl.constexpr):
    row = tl.program_id(0).to(tl.int64)
    at = tl.arange(0, BLOCK)
    filler: tl.constexpr = 0.0 if FAULT == "pads with zero" else -float("inf")
    if FAULT == "ignores the stride":
        step = 1
    values = tl.load(x + row * row_step + at * step, at < n, filler)
    if FAULT != "no shift":
        values -= tl.max(values, 0)
    powers = tl.where(at < n, tl.exp(values), 0.0)
    end = n + 1 if FAULT == "writes one too many" else n
    tl.store(out + row * n + at, powers / tl.sum(powers, 0), at < end)


def softmax(x, fault=""):
    out = torch.empty(x.shape, dtype=x.dtype, device=x.device)
    block = max(triton.next_power_of_2(x.shape[1]), 1024)
    softmax_kernel[(len(x),)](x, out, x.shape[1], *x.stride(), block, fault)
    return out


@triton.autotune([triton.Config({"TILE": 32}), triton.Config({"TILE": 64})], key=[])
@triton.jit(do_not_specialize=["m", "n", "k"])
def product_kernel(a, b, out, m, n, k, FAULT: tl.constexpr, TILE: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for first in range(0, k // 32 * 32 if FAULT == "drops the tail" else k, 32):
        inner = first + tl.arange(0, 32)
        left = tl.load(a + rows * k + inner[None, :], (rows < m) & (inner[None, :] < k), 0.0)
        right = tl.load(b + inner[:, None] * n + columns, (inner[:, None] < k) & (columns < n), 0.0)
        total += tl.dot(left, right)
        if FAULT == "sums in halves":
            total = total.to(tl.float16).to(tl.float32)
    tl.store(out + rows * n + columns, total, (rows < m) & (columns < n))


def product(a, b, fault=""):
    (m, k), n = a.shape, b.shape[1]
    out = a.new_empty((m, n))

    def grid(meta):
        return triton.cdiv(m, meta["TILE"]), triton.cdiv(n, meta["TILE"])

    product_kernel[grid](a.contiguous(), b.contiguous(), out, m, n, k, fault)
    return out


@triton.jit(do_not_specialize=["t", "d"])
def flash_kernel(q, k, v, out, t, d, scale, FAULT: tl.constexpr):
    head = tl.program_id(0).to(tl.int64) * t * d
    rows = tl.program_id(1) * 64 + tl.arange(0, 64)[:, None]
    across = tl.arange(0, 64)[None, :]
    queries = tl.load(q + head + rows * d + across, (rows < t) & (across < d), 0.0)
    greatest = tl.full((64,), -float("inf"), tl.float32)
    total = tl.zeros((64,), tl.float32)
    sums = tl.zeros((64, 64), tl.float32)
    for first in range(0, t, 64):
        others = first + tl.arange(0, 64)
        at, inside = head + others[:, None] * d + across, (others[:, None] < t) & (across < d)
        scores = tl.dot(queries, tl.trans(tl.load(k + at, inside, 0.0))) * scale
        if FAULT != "attends to the padding":
            scores = tl.where(others[None, :] < t, scores, -float("inf"))
        rising = tl.maximum(greatest, tl.max(scores, 1))
        shift = tl.where(rising == -float("inf"), 0.0, rising)
        shrink, weights = tl.exp(greatest - shift), tl.exp(scores - shift[:, None])
        total = total * shrink + tl.sum(weights, 1)
        if FAULT != "does not rescale":
            sums *= shrink[:, None]
        sums += tl.dot(weights.to(tl.float16), tl.load(v + at, inside, 0.0))
        greatest = rising
    tl.store(out + head + rows * d + across, sums / total[:, None], (rows < t) & (across < d))


def flash(q, k, v, fault=""):
    heads, t, d = q.shape
    q, k, v = q.contiguous(), k.contiguous(), v.contiguous()
    out = torch.empty_like(q)
    flash_kernel[heads, triton.cdiv(t, 64)](q, k, v, out, t, d, d**-0.5, fault)
    return out


def attention(q, k, v):
    return (q @ k.mT * q.shape[-1] ** -0.5).softmax(-1) @ v


KERNELS = {
    "softmax": (lambda x: x.softmax(-1), softmax, [(64, 1024)], torch.float32, {}),
    "product": (torch.matmul, product, [(128, 256), (256, 64)], torch.float16, {}),
    "attention": (attention, flash, [(4, 64, 32)] * 3, torch.float16, {"domain": {"K": [1, 64]}}),
}


def check(compare, name, fault):
    old, new, shapes, dtype, keys = KERNELS[name]
    examples = [normal(*shape, dtype=dtype).roll(i) for i, shape in enumerate(shapes)]
    new = functools.partial(new, fault=fault)
    return compare(old, new, *examples, **keys)


@pytest.mark.parametrize("name", KERNELS)
def test_a_right_kernel_passes(compare, name):
    check(compare, name, "").assert_passed()


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("softmax", "pads with zero"),
        ("softmax", "ignores the stride"),
        ("softmax", "no shift"),
        ("softmax", "writes one too many"),
        ("product", "drops the tail"),
        ("product", "sums in halves"),
        ("attention", "attends to the padding"),
        ("attention", "does not rescale"),
    ],
)
def test_a_faulty_kernel_is_blamed(compare, name, fault):
    report = check(compare, name, fault)
    assert report.results[0].verdict == "native_wrong"
    assert not any("CompilationError" in each.message for each in report.findings)


def on_a_side_stream(x, waits_before, waits_after):
    side, own = torch.cuda.Stream(), torch.cuda.current_stream()
    if waits_before:
        side.wait_stream(own)
    with torch.cuda.stream(side):
        torch.cuda._sleep(100_000)
        out = -x
    if waits_after:
        own.wait_stream(side)
    out.record_stream(own)
    return out


@pytest.mark.parametrize(("before", "after"), [(True, True), (True, False), (False, True)])
def test_another_stream_must_wait_and_be_waited_for(compare, before, after):
    report = compare(torch.neg, lambda x: on_a_side_stream(x, before, after), normal(64))
    assert report.passed == (before and after)


def test_a_fault_on_the_gpu_leaves_this_process_its_own(compare):
    def wild(x):
        return -x if len(x) != 17 else x[torch.full((17,), 1 << 40, device="cuda")]

    assert compare(torch.neg, wild, normal(64)).results[0].verdict == "native_wrong"
    assert normal(3).isfinite().all()


def test_a_module_a_compiled_function_and_their_gradients(compare):
    old = torch.nn.Sequential(torch.nn.Linear(32, 16), torch.nn.GELU()).cuda()
    compare(
        old, torch.compile(old, dynamic=True), normal(8, 32), gradients=True, layouts=False
    ).assert_passed()
    new = torch.compile(lambda x: x * x.sigmoid(), dynamic=True)
    compare(torch.nn.functional.silu, new, normal(64), layouts=False).assert_passed()


def test_a_timing_is_of_verified_calls(compare):
    report = compare(lambda x: x.softmax(-1), softmax, normal(1024, 1024), timing=True)
    assert report.passed
    assert report.speedup is not None


def test_a_loaded_op_is_taken_by_the_compiler_and_by_cuda_graphs(tmp_path, monkeypatch):
    monkeypatch.setenv("THAW_CACHE_DIR", str(tmp_path))
    op = {
        "func": "softmax(Tensor x) -> Tensor",
        "dtypes": ["float32"],
        "shapes": {"x": ["M", "N"], "out": ["M", "N"]},
        "dispatch": {"CUDA": {"legacy": torch.zeros_like, "native": softmax}},
    }
    ops = thaw.load({"namespace": "on_gpu", "ops": [op]}).register_torch_ops()
    x = normal(8, 100)
    with thaw.route("on_gpu/softmax=native"):
        compiled = torch.compile(
            lambda x: ops.softmax(x + 1) * 2, fullgraph=True, mode="reduce-overhead"
        )
        for scale in (1, 2, 3, 4):
            torch.testing.assert_close(compiled(x * scale), 2 * (x * scale).softmax(-1))
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            out = ops.softmax(x)
    x.mul_(3)
    graph.replay()
    torch.testing.assert_close(out, x.softmax(-1))
    assert not ops.softmax(x).any()
