"""A user's ops as those of torch.library, with fake kernels from their shapes."""

import pytest
import thaw

torch = pytest.importorskip("torch")


def op(func, function, **keys):
    return {
        "func": func,
        "dtypes": ["float32"],
        "dispatch": {"CPU": {"legacy": {"python": function, "arrays": "torch"}}},
        **keys,
    }


def scale_(x, k):
    x *= k


OPS = [
    op("mix(Tensor x, Tensor y) -> Tensor", lambda x, y: x * y + 1, kind="elementwise"),
    op("total(Tensor x, int[] dim, bool keepdim=False) -> Tensor", torch.sum, kind="reduction"),
    op(
        "pool(Tensor x, int k=2) -> Tensor",
        lambda x, k: x[..., ::k] + 0,
        shapes={"x": ["...", "N"], "out": ["...", "ceil(N / k)"]},
    ),
    op(
        "product(Tensor a, Tensor b, *, bool ta=False) -> Tensor",
        lambda a, b, ta: (a.T if ta else a) @ b,
        shapes={"a": ["ta ? K : M", "ta ? M : K"], "b": ["K", "N"], "out": ["M", "N"]},
    ),
    op(
        "best(Tensor x, int dim, int K) -> (Tensor values, Tensor indices)",
        lambda x, dim, k: x.topk(k, dim),
        axis="dim",
        types={"indices": "int64"},
        shapes={"x": ["...", "N"], "values": ["...", "K"], "indices": ["...", "K"]},
    ),
    op(
        "positive(Tensor x) -> Tensor",
        lambda x: x[x > 0],
        shapes={"x": ["N"], "out": ["L"]},
        capacity={"L": "N"},
    ),
    op(
        "join(Tensor[] xs) -> Tensor",
        torch.cat,
        shapes={"xs": ["N[t]"], "out": ["sum(t < xs.size(), N[t])"]},
    ),
    op("scale_(Tensor(a!) x, float k) -> Tensor(a!)", scale_, kind="elementwise"),
]
OPS[0]["dispatch"]["CPU"]["native"] = {"python": lambda x, y: x * y + 2, "arrays": "torch"}


def ramp(*shape):
    return torch.arange(-2.0, torch.Size(shape).numel() - 2).reshape(shape)


@pytest.fixture(scope="module")
def lib(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("THAW_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        return thaw.load({"namespace": "own", "ops": OPS})


@pytest.fixture(scope="module")
def ops(lib):
    return lib.register_torch_ops()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "arguments", "keywords"),
    [
        ("mix", (ramp(4, 3).T, ramp(4)), {}),
        ("total", (ramp(2, 3, 4), [0, -1], True), {}),
        ("pool", (ramp(2, 3, 7),), {}),
        ("product", (ramp(4, 3), ramp(4, 5)), {"ta": True}),
        ("best", (ramp(2, 6, 4), 1, 3), {}),
        ("positive", (ramp(6),), {}),
        ("join", ([ramp(2), ramp(5)],), {}),
        ("scale_", (ramp(3), 2.0), {}),
    ],
)
def test_pytorchs_own_checks_pass(ops, name, arguments, keywords):
    torch.library.opcheck(getattr(ops, name), arguments, keywords)


@pytest.mark.filterwarnings("ignore")
def test_one_graph_serves_every_size_and_follows_the_routes(ops):
    graphs = []

    def backend(graph, inputs):
        graphs.append(graph)
        return graph

    model = torch.compile(
        lambda x: ops.pool(ops.mix(x, x)).sum(), backend=backend, fullgraph=True, dynamic=True
    )
    assert [model(torch.ones(3, n)).item() for n in (5, 8, 11)] == [18, 24, 36]
    with thaw.route("mix=native"):
        assert model(torch.ones(3, 5)).item() == 27
    assert len(graphs) == 1


def test_a_result_is_pytorchs_and_no_gradient_is_lost_in_silence(lib, ops):
    assert type(lib.mix(ramp(3), ramp(3))) is torch.Tensor
    x = ramp(3).requires_grad_()
    with pytest.raises(RuntimeError, match="mix has no backward pass"):
        (ops.mix(x, x) + x).sum().backward()
