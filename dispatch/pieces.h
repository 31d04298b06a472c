// A call of a binding with `chunks`, cut into pieces. In a program there is just one piece. The
// checker makes others, through a Cutter.

#ifndef THAW_DISPATCH_PIECES_H_
#define THAW_DISPATCH_PIECES_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/staging.h"

namespace thaw::internal {

class Cutter {
 public:
  // This thread's, or null.
  static Cutter*& Current();

  // The length of piece `index`, with `left` still to come; nothing once there are no more.
  virtual std::optional<int64_t> Length(int64_t index, int64_t left) = 0;

  // What the kernel gets in the place of a piece of a tensor.
  virtual TensorBase Lend(const char* name, const TensorBase& piece, Access access) = 0;

  // Once the kernel has returned: puts what it wrote into the pieces themselves.
  virtual void Collect() = 0;

 protected:
  ~Cutter() = default;
};

class Pieces {
 public:
  // It keeps the thread's cutter from any op that the kernel calls.
  explicit Pieces(int64_t total)
      : cutter_(std::exchange(Cutter::Current(), nullptr)), total_(total) {}
  Pieces(const Pieces&) = delete;
  Pieces& operator=(const Pieces&) = delete;
  ~Pieces() { Cutter::Current() = cutter_; }

  // Moves to the first piece or the next; false after the last.
  bool Next();

  int64_t length() const { return length_; }

  // This piece of a tensor that has the whole length in dimension `dim`, or is absent.
  TensorBase Of(const char* name, const TensorBase& tensor, int64_t dim, Access access) const;

 private:
  Cutter* cutter_;
  int64_t total_;
  int64_t count_ = 0;
  int64_t start_ = 0;
  int64_t length_ = 0;
};

// What the earlier pieces have left free of a result whose first size the kernel decides.
inline TensorBase RestOf(const TensorBase& result, int64_t filled) {
  return result.narrow(0, filled, result.size(0) - filled);
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_PIECES_H_
