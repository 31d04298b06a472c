# zlib's checksums, moved to libdeflate under a program that is not recompiled. See docs/exports.md.
namespace: checksums
includes: [zlib.h, libdeflate.h]
link: [-ldeflate]

templates:
  - &checksum
    dtypes: [uint8]
    types: {out: uint32}
    shapes: {buf: [len]}

# zlib's `start` is an unsigned long, of which it reads the low 32 bits. So does an `unsigned`.
ops:
  - func: crc(Tensor buf, int start) -> Tensor
    <<: *checksum
    domain: {len: [0, 200000], start: [0, 4294967295]}
    export:
      - unsigned long crc32(unsigned start, const unsigned char* buf, unsigned len)
      - unsigned long crc32_z(unsigned start, const unsigned char* buf, size_t len)
    dispatch:
      CPU:
        # `library` finds zlib's own function, and not the one that is exported here.
        legacy: {library: libz.so.1, call: "out = crc32_z(start, buf.data, len)"}
        native: out = libdeflate_crc32(start, buf.data, len)

  - func: adler(Tensor buf, int start) -> Tensor
    <<: *checksum
    domain: {len: [0, 200000], start: [0, 4293984240]}
    where: {low: start % 65536, high: floor(start / 65536)}
    reference: >-
      (low + sum(n < len, buf[n])) % 65521 +
      65536 * ((high + len * low + sum(n < len, (len - n) * buf[n])) % 65521)
    export:
      - unsigned long adler32(unsigned start, const unsigned char* buf, unsigned len)
      - unsigned long adler32_z(unsigned start, const unsigned char* buf, size_t len)
    dispatch:
      CPU:
        legacy: {library: libz.so.1, call: "out = adler32_z(start, buf.data, len)"}
        native: out = libdeflate_adler32(start, buf.data, len)
