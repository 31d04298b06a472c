# zlib against libdeflate.
namespace: zlib
includes: [zlib.h, libdeflate.h]
link: [-lz, -ldeflate]

ops:
  - func: adler32(Tensor x) -> Tensor
    dtypes: [uint8]
    types: {out: uint32}
    shapes: {x: [N]}
    domain: {N: [0, 200000]}
    reference: (1 + sum(n < N, x[n])) % 65521 + 65536 * ((N + sum(n < N, (N - n) * x[n])) % 65521)
    dispatch:
      CPU:
        legacy: out = adler32_z(1, x.data, N)
        native: out = libdeflate_adler32(1, x.data, N)

  # The two make different bytes. Each is right if zlib gets the input back from them.
  - func: compress(Tensor x, int level) -> Tensor
    dtypes: [uint8]
    shapes: {x: [N], out: [L]}
    capacity: {L: N + N / 64 + 64}
    domain: {level: [0, 9], N: [0, 100000]}
    contract: any
    ensures:
      - setup: std::vector<uint8_t> back(N + 1); uLongf length = back.size();
        call: uncompress(back.data(), &length, out.data, L) == Z_OK && length == N && memcmp(back.data(), x.data, N) == 0
    dispatch:
      CPU:
        legacy: {call: "compress2(out.data, &L, x.data, N, level)", ok: status == Z_OK}
        native:
          setup: libdeflate_alloc_compressor(level)
          call: L = libdeflate_zlib_compress(ctx, x.data, N, out.data, out.numel)
          teardown: libdeflate_free_compressor(ctx)
