// The messages of a sweep that a worker makes and sifts by itself.

#ifndef THAW_CHECK_RUN_SWEEP_PROTOCOL_H_
#define THAW_CHECK_RUN_SWEEP_PROTOCOL_H_

#include <optional>
#include <vector>

#include "thaw/check/run/protocol.h"
#include "thaw/check/run/sift.h"

namespace thaw::check {

// For each chunk in turn, the worker sends a Reply after each call, which has an outcome only if
// that is a fault, and then a SweepReply. It stops after a fault or a chunk that is in doubt.
struct SweepRequest {
  std::vector<KernelRequest> calls;  // Each has one passing, and a blank for the tensor.
  Mesh mesh;
  int64_t length = 0;            // Of a chunk.
  std::vector<uint32_t> chunks;  // The first bit pattern of each.
  THAW_FIELDS(calls, mesh, length, chunks)
};

struct SweepReply {
  Sifted sifted;
  std::vector<TensorBase> results = {};  // Of each call, if they are in doubt.
  THAW_FIELDS(sifted, results)
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_SWEEP_PROTOCOL_H_
