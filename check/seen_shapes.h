// The shapes that a real program has used, from a file that save_shapes has written.

#ifndef THAW_CHECK_SEEN_SHAPES_H_
#define THAW_CHECK_SEEN_SHAPES_H_

#include <cstddef>
#include <string>
#include <vector>

#include "thaw/check/report/result.h"
#include "thaw/spec/model.h"

namespace thaw::check {

class SeenShapes {
 public:
  // The largest few of a row's shapes are used, and the commonest up to this many in all.
  static constexpr size_t kMostInRow = 32;

  struct OfRow {
    RowName name;
    std::vector<cases::Call> calls = {};  // Their tensors are outlines.
    std::vector<std::string> remarks = {};
  };

  // Throws if the file cannot be read, or has no call of these ops.
  SeenShapes(const std::string& path, const spec::Declarations& declarations);

  // Null if the program made no such call.
  const OfRow* Find(const RowName& name) const { return FindRow(rows_, name.declared()); }

 private:
  std::vector<OfRow> rows_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_SEEN_SHAPES_H_
