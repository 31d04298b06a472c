// The comparisons, where and masked_fill, for both backends. They work on bit patterns, in a loop
// MapEach<Out, In...>(function, out, inputs...) that the backend gives.

#ifndef THAW_ATEN_NATIVE_SELECTION_H_
#define THAW_ATEN_NATIVE_SELECTION_H_

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "thaw/aten_native/binary.h"
#include "thaw/aten_native/dtypes.h"
#include "thaw/aten_native/keys.h"

namespace thaw::native {

// What a comparison gives for each way in which two elements can stand.
struct Relation {
  uint8_t less;
  uint8_t equal;
  uint8_t greater;
  uint8_t unordered;
};
inline constexpr Relation kEq = {0, 1, 0, 0};
inline constexpr Relation kNe = {1, 0, 1, 1};
inline constexpr Relation kLt = {1, 0, 0, 0};
inline constexpr Relation kLe = {1, 1, 0, 0};
inline constexpr Relation kGt = {0, 0, 1, 0};
inline constexpr Relation kGe = {0, 1, 1, 0};

// `read` turns an element into a number of a type that the processor compares.
template <class Read>
struct Comparison {
  constexpr uint8_t operator()(auto a, auto b) const {
    const auto x = read(a);
    const auto y = read(b);
    using Word = std::conditional_t<(sizeof x < 4), decltype(x), uint32_t>;
    const Word ordered = x < y ? relation.less : x == y ? relation.equal : relation.greater;
    return static_cast<uint8_t>((x != x) | (y != y) ? relation.unordered : ordered);
  }

  Read read;
  Relation relation;
};

struct AsItIs {
  constexpr auto operator()(auto x) const { return x; }
};

template <class Word>
struct AsUnsigned {
  constexpr Word operator()(Word x) const { return x ^ sign; }

  Word sign;  // 0 if it is unsigned already.
};

// For halves, where to widen them costs more than to compare their keys.
struct HalfComparison {
  constexpr uint8_t operator()(uint16_t a, uint16_t b) const {
    const uint8_t ordered = Comparison<AsItIs>{{}, relation}(keys(a), keys(b));
    return keys.IsNan(a) | keys.IsNan(b) ? relation.unordered : ordered;
  }

  Keys<uint16_t> keys;
  Relation relation;
};

struct Choice {
  template <class T>
  constexpr T operator()(uint8_t condition, T yes, T no) const {
    return condition != 0 ? yes : no;
  }
};

// A function whose last operand is a constant.
template <class Function, class Word>
struct WithLast {
  template <class... Operands>
  constexpr auto operator()(Operands... operands) const {
    return function(operands..., last);
  }

  Function function;
  Word last;
};

template <class Loop>
struct SelectionOps {
  static void Compare(Relation relation, Promoted out, Promoted self, TensorOrScalar other) {
    const Dtype dtype = self.dtype();
    const auto run = [&]<class T, class Function>(T, const Function& comparison) {
      if (!other.is_scalar())
        return Loop::template MapEach<uint8_t, T, T>(comparison, out, self, other.tensor());
      const uint64_t bits = BitsOf(other.scalar(), dtype);
      T number;
      std::memcpy(&number, &bits, sizeof number);
      Loop::template MapEach<uint8_t, T>(WithLast<Function, T>{comparison, number}, out, self);
    };
    if (!is_floating_point(dtype)) {
      return VisitWord(self.element_size(), [&]<class Word>(Word word) {
        const bool is_signed = dtype != Dtype::kBool && dtype != Dtype::kUInt8;
        run(word, Comparison<AsUnsigned<Word>>{
                      {static_cast<Word>(Word{is_signed} << (8 * sizeof word - 1))}, relation});
      });
    }
    VisitFloating(dtype, [&]<class T>(T element) {
      if constexpr (std::is_floating_point_v<T>) {
        run(element, Comparison<AsItIs>{{}, relation});
      } else if constexpr (requires { typename Loop::Widened; }) {
        run(element, Comparison<typename Loop::Widened>{{}, relation});
      } else {
        run(uint16_t{}, HalfComparison{Keys<uint16_t>::ForSorting(dtype, false), relation});
      }
    });
  }

  static void Choose(Promoted out, Promoted condition, TensorOrScalar yes, Promoted no) {
    if constexpr (requires { typename Loop::Widened; }) {
      // Such a loop converts floats only if it is given them as numbers.
      if (is_floating_point(out.dtype()) && !yes.is_scalar() &&
          (out.converts() || yes.tensor().converts() || no.converts())) {
        return VisitFloating(out.dtype(), [&]<class T>(T) {
          Loop::template MapEach<T, uint8_t, T, T>(Choice(), out, condition, yes.tensor(), no);
        });
      }
    }
    VisitWord(out.element_size(), [&]<class Word>(Word) {
      if (!yes.is_scalar()) {
        return Loop::template MapEach<Word, uint8_t, Word, Word>(Choice(), out, condition,
                                                                 yes.tensor(), no);
      }
      Loop::template MapEach<Word, uint8_t, Word>(
          Filling<Word>{static_cast<Word>(BitsOf(yes.scalar(), out.dtype()))}, out, condition, no);
    });
  }

  template <class Word>
  struct Filling {
    constexpr Word operator()(uint8_t condition, Word element) const {
      return condition != 0 ? value : element;
    }

    Word value;
  };
};

}  // namespace thaw::native

#endif  // THAW_ATEN_NATIVE_SELECTION_H_
