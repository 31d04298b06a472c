"""The kernels that measure.py tries, and their declarations."""

from dataclasses import dataclass, field, replace

DTYPES = ("float32", "float16", "bfloat16")


@dataclass(frozen=True)
class Family:
    name: str
    function: str
    shapes: dict[str, list[str | int]]
    sizes: dict[str, tuple[int, int, int]]  # The least, the greatest, and that of a usual test.
    truth: str
    # Each is a way, and after a colon the only dtypes in which it differs from the plain one.
    honest: str
    faulty: str = ""
    source: str = "kernels.cc"
    plain: str = ""  # The legacy function, if that is another.
    contracts: dict[str, str] = field(default_factory=dict)  # By way or by dtype.
    largest: int | None = None  # Of any input. Without it, every value is tried.

    @property
    def on_gpu(self) -> bool:
        return self.source == "gpu.cc"


MATMUL = Family(
    "matmul",
    "Matmul",
    {"a": ["M", "K"], "b": ["K", "N"], "out": ["M", "N"]},
    {"M": (1, 24, 24), "N": (1, 24, 24), "K": (1, 300, 256)},
    'reference: {"out[i, j]": "sum(k < K, a[i, k] * b[k, j])"}',
    "reversed pairwise lanes split fused double truncating",
    "lost_last lost_first lost_tail lost_in_corner seam_twice bfloat16_sums float16_sums "
    "bfloat16_products tf32:float32 bfloat16_operands:float32,float16",
)
ATTENTION = Family(
    "attention",
    "Attend",
    {"q": ["T", "D"], "k": ["T", "D"], "v": ["T", "D"], "out": ["T", "D"]},
    {"T": (1, 70, 64), "D": (1, 16, 12)},
    'where: {"e[i, j]": "exp(sum(c < D, q[i, c] * k[j, c]) / sqrt(D))", '
    '"total[i]": "sum(j < i + 1, e[i, j])"}, '
    'reference: {"out[i, d]": "sum(j < i + 1, e[i, j] * v[j, d]) / total[i]"}',
    "flash exp2 scaled_first normalised_first pairwise",
    "unshifted flash_unscaled sees_ahead padded_scale lost_last cubic_exp float16_scores "
    "bfloat16_weights bfloat16_sums tf32:float32",
)
FFT = Family(
    "fft",
    "Transform",
    {"x": ["N", 2], "out": ["N", 2]},
    {"N": (1, 200, 192)},
    'reference: {"out[k, h]": "sum(n < N, x[n, h] * cos(2 * pi * n * k / N) '
    '+ (1 - 2 * h) * x[n, 1 - h] * sin(2 * pi * n * k / N))"}',
    "radix_2 radix_3 float_angles",
    "inverse short_pi half_twiddles bfloat16_stages no_nyquist lost_last",
)
ROWS: dict[str, list[str | int]] = {"x": ["B", "N"], "out": ["B", "N"]}
ROW_SIZES = {"B": (1, 4, 4), "N": (1, 2000, 1024)}
SIGNAL: dict[str, list[str | int]] = {"x": ["N"], "out": ["N"]}
LARGE = {"M": (1, 256, 256), "N": (1, 256, 256), "K": (1, 2048, 1024)}

FAMILIES = [
    MATMUL,
    replace(
        MATMUL,
        name="long_matmul",
        sizes={"M": (1, 2, 2), "N": (1, 2, 2), "K": (65536, 65536, 65536)},
        honest="split pairwise truncating",
        faulty="lost_if_long seam_twice tf32:float32 bfloat16_sums",
    ),
    Family(
        "convolution",
        "Convolve",
        {"x": ["C", "L"], "w": ["F", "C", "R"], "out": ["F", "L"]},
        {"C": (1, 16, 16), "L": (1, 40, 40), "F": (1, 4, 4), "R": (1, 7, 5)},
        'where: {"p[c, i]": "i >= 0 && i < L ? x[c, i] : 0"}, reference: '
        '{"out[f, i]": "sum(c < C, r < R, w[f, c, r] * p[c, i + r - floor(R / 2)])"}',
        "taps_first pairwise lanes double",
        "flipped edge_repeated lost_tail seam_twice float16_sums tf32:float32",
    ),
    Family(
        "softmax",
        "Softmax",
        ROWS,
        ROW_SIZES,
        "reference: exp(x) / sum(exp(x))",
        "online exp2 reciprocal pairwise lanes double",
        "unshifted shift_from_zero shift_by_head online_unscaled padded_total cubic_exp "
        "short_log2e lost_tail lost_if_long bfloat16_sums",
    ),
    Family(
        "layer_norm",
        "LayerNorm",
        ROWS,
        ROW_SIZES,
        "where: {d: x - mean(x)}, reference: d / sqrt(mean(d * d) + 1e-5)",
        "welford root_of_reciprocal pairwise split",
        # x * scale - mean * scale overflows on inputs that the plain kernel takes.
        "one_pass unbiased epsilon_outside other_epsilon rough_root lost_last float16_sums "
        "scaled_first:float32,bfloat16",
    ),
    Family(
        "rms_norm",
        "RmsNorm",
        ROWS,
        ROW_SIZES,
        "reference: x / sqrt(mean(x * x) + 1e-5)",
        "lanes reversed root_of_reciprocal",
        "padded_count float16_squares epsilon_outside seam_twice bfloat16_sums",
    ),
    ATTENTION,
    Family(
        "scan",
        "Scan",
        SIGNAL,
        {"N": (1, 1000, 1000)},
        'reference: {"out[i]": "sum(j < i + 1, x[j])"}',
        "doubling blocked double",
        "exclusive short_carry half_carry bfloat16_sums",
    ),
    Family(
        "biquad",
        "Resonate",
        SIGNAL,
        {"N": (1, 100000, 100000)},
        'reference: {"out[n]": "x[n] + (n > 0 ? 1.875 * out[n - 1] : 0) '
        '- (n > 1 ? 0.9921875 * out[n - 2] : 0)"}',
        "transposed fused",
        "detuned restarted half_state",
    ),
    FFT,
    replace(
        MATMUL,
        name="openblas",
        function="OpenBlas",
        plain="Matmul",
        source="libraries.cc",
        sizes={"M": (1, 64, 64), "N": (1, 64, 64), "K": (1, 1024, 1024)},
        honest="sgemm:float32",
        faulty="",
    ),
    replace(
        FFT,
        name="fftw",
        function="Fftw",
        plain="Transform",
        source="libraries.cc",
        honest="dft:float32",
        faulty="",
    ),
    replace(
        MATMUL,
        name="cublas",
        function="Cublas",
        plain="Matmul",
        source="gpu.cc",
        sizes=LARGE,
        honest="gemm declared_tf32:float32",
        faulty="tf32:float32 float16_sums:float16",
        contracts={"declared_tf32": "{auto: {operands: tfloat32}}"},
    ),
    # Its kernels for halves round the weights to the inputs' dtype. And it lets a NaN or an
    # overflow behind the causal mask into its results, which thaw rightly reports.
    replace(
        ATTENTION,
        name="pytorch",
        function="TorchAttend",
        plain="Attend",
        source="gpu.cc",
        sizes={"T": (1, 200, 128), "D": (1, 64, 64)},
        honest="attention",
        largest=60000,
        faulty="",
        contracts={dtype: f"{{auto: {{operands: {dtype}}}}}" for dtype in DTYPES[1:]},
    ),
]


@dataclass(frozen=True)
class Rewrite:
    family: Family
    way: str
    dtype: str
    is_honest: bool

    @property
    def name(self) -> str:
        return f"{self.family.name}_{self.way}_{self.dtype}"

    def entry(self) -> str:
        """Its declaration, as an item under `ops`."""
        family = self.family
        inputs = ", ".join(f"Tensor {name}" for name in family.shapes if name != "out")
        domain = {symbol: list(sizes[:2]) for symbol, sizes in family.sizes.items()}
        if largest := family.largest:
            domain |= {name: [-largest, largest] for name in family.shapes if name != "out"}
        contract = family.contracts.get(self.way) or family.contracts.get(self.dtype, "auto")
        operands = ", ".join([*(f"{name}.data" for name in family.shapes), *family.sizes])

        def call(function: str, way: str, more: str = "") -> str:
            return f"""'{function}("{way}", "{self.dtype}", {operands}{more})'"""

        if family.on_gpu:
            sides = f"CUDA: {{native: {call(family.function, self.way, ', stream')}}}"
        else:
            legacy = call(family.plain or family.function, "plain")
            sides = f"CPU: {{legacy: {legacy}, native: {call(family.function, self.way)}}}"
        return (
            f"  - {{func: '{self.name}({inputs}) -> Tensor', dtypes: [{self.dtype}], "
            f"shapes: {family.shapes}, domain: {domain}, {family.truth}, contract: {contract}, "
            f"dispatch: {{{sides}}}}}\n"
        )


def rewrites_of(family: Family) -> list[Rewrite]:
    rewrites = []
    for ways, is_honest in (family.honest, True), (family.faulty, False):
        for item in ways.split():
            way, _, only = item.partition(":")
            dtypes = only.split(",") if only else DTYPES
            rewrites += [Rewrite(family, way, dtype, is_honest) for dtype in dtypes]
    return rewrites
