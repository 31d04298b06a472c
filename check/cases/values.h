// The values that tensors are filled with.

#ifndef THAW_CHECK_CASES_VALUES_H_
#define THAW_CHECK_CASES_VALUES_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "thaw/check/run/random.h"
#include "thaw/core/dtype_info.h"
#include "thaw/core/tensor_base.h"
#include "thaw/spec/model.h"

namespace thaw::check {

enum class Fill : uint8_t {
  kModerate,    // Magnitudes from 1/8 to 8, or integers up to 128.
  kPositive,    // The same, without the signs.
  kSpecials,    // Zeros, infinities, NaN, the ends of the dtype and of the domain, at random.
  kOneSpecial,  // One of those among moderate values.
  kLanes,       // Each of those in each of kLanes positions, among moderate values.
  kSweep,       // Every binade and notable value of both signs, or all of a dtype of up to 16 bits.
  kAnyBinade,   // A random binade for each element.
  kNearOne,     // 1 plus or minus anything from an ULP up.
  kSmall,       // Between the dtype's epsilon squared and 1.
  kScaled,      // Moderate values times one power of two, which is often extreme.
  kScaledRuns,  // The same, with the next binade for each run of kRun elements.
  kOffset,      // A mean far larger than the spread.
  kConstant,
  kDominant,  // One element far larger than the rest, which a sum cannot lose unnoticed.
  kSeams,     // A few such elements, where a loop might pass from one block or thread to the next.
  kRound,     // Small integers and halves, which tie with each other and between roundings.
  kUniform,   // Even over a bounded domain; otherwise over [-100, 100].
  kDense,     // Random bits within the domain, or within 2^-12 to 2^12, and never tiled.
  kCancelling,  // Pairs that nearly sum to zero.
  kSprinkled,   // Moderate values, with every special one now and then.
  kExtreme,     // One of Values::extremes throughout.
  kLargest,     // The greatest finite value throughout.
  kPeak,        // One element above all the others.
  kDip,         // One below them.
  kOneNan,
  kEveryValue,  // Every combination of the values of the tensors, which are short integers.
  kMultiples,   // Multiples of the pinned scalars and their neighbours, among values of kSweep.

  // The patterns, which patterns.h writes. Some have variants.
  kMasked,    // Runs of the domain's low end, such as -inf. The variant is a Mask.
  kTies,      // A few values, again and again.
  kZeroTies,  // Both zeros as each row's greatest value or, in an odd variant, its least.
  kRising,    // Each row in order.
  kFalling,
  kCounting,  // The integers of the domain in turn.
  kEnds,      // The finite ends of the domain and their neighbours, at random.
  kOneEnd,    // The low one throughout or, in an odd variant, the high one.
  kSmallIntegers,
  kSparse,
  // Lines that are zero but at one end or seam. They run along the dimension that is variant / 2
  // from the last. In an odd variant, each has only its last element.
  kSpikes,
  kRepeats,  // Bytes that can be compressed,
  kNoise,    // and integers that cannot.
};

// A place where a loop over `count` elements might change its ways.
int64_t Seam(int64_t count, Random& random);

// The values of one dtype within a declared domain. Of a complex dtype, they are those of a part.
class Values {
 public:
  using Number = internal::Number;

  static constexpr int64_t kLanes = 64;  // Of the widest vector, in bytes.
  static constexpr int64_t kRun = 4;
  static constexpr int64_t kMostBytesSwept = 2;  // Of a dtype that has every value in kSweep.

  // Without a domain every value is allowed, NaN included. `landmarks` and their neighbours are
  // special values too.
  Values(Dtype dtype, const std::optional<spec::Range>& domain,
         const std::vector<Number>& landmarks = {});

  // What low() and high() would be.
  static std::pair<Number, Number> EndsOf(Dtype dtype, const std::optional<spec::Range>& domain);

  // How many neighbours are equal in a tensor of `count` elements: 1, unless it is very long.
  static int64_t RunIn(int64_t count);

  // Whether no value of the dtype lies in the domain.
  bool empty() const { return low_ > high_; }
  Dtype dtype() const { return dtype_; }
  const internal::DtypeInfo& format() const { return *format_; }
  Number low() const { return low_; }
  Number high() const { return high_; }
  const std::vector<Number>& specials() const { return specials_; }
  // The low and the high end of the domain, and then the values that are not normal numbers.
  const std::vector<Number>& extremes() const { return extremes_; }
  bool Contains(Number x) const;

  // How many values there are, if they are integers.
  std::optional<Number> Count() const;

  // How many elements kLanes, kSweep or kScaledRuns needs to show all that it has.
  int64_t Length(Fill fill) const;

  // Fills a contiguous tensor of the dtype. `seams` chooses the places of outliers.
  void Write(Fill fill, const TensorBase& tensor, Random& random, const Random& seams) const;

  // For kPeak, kDip and kOneNan, `place` is that of the odd element, modulo the tensor's length.
  // For kExtreme, it is the value's place among the extremes.
  void WriteChosen(Fill fill, const TensorBase& tensor, int64_t place, Random& random) const;

  // kEveryValue. Element i gets the (first + i) / stride-th value, counting round the domain.
  void WriteInOrder(const TensorBase& tensor, int64_t first, int64_t stride) const;

  // kMultiples. A quotient by a magic number is likeliest to be wrong just below a large multiple.
  void WriteMultiples(const TensorBase& tensor, const std::vector<Number>& factors,
                      Random& random) const;

  // Makes each element equal to its peer in `model`, or opposite, close or a whole multiple,
  // wherever the domain allows that.
  void Relate(const TensorBase& model, const TensorBase& tensor, Random& random) const;

  // One value of a fill whose elements are independent.
  Number Draw(Fill fill, Random& random) const;

  // The nearest value to `x`, or to -x, if that is in the domain; otherwise a moderate one that is.
  Number Admit(Number x, Random& random) const;

 private:
  // The value of the domain that is nearest to `x`, or to -x if the domain lacks that sign.
  Number Clamp(Number x) const;
  void WriteDense(const TensorBase& tensor, Random& random) const;
  void WriteOutliers(Fill fill, const TensorBase& tensor, Random& random, Random seams) const;
  Number Moderate(Random& random) const;
  Number Binade(Random& random) const;
  void AddSpecials(const std::vector<Number>& landmarks);
  void AddSweep();

  Dtype dtype_;
  const internal::DtypeInfo* format_;
  bool unbounded_;
  Number low_;
  Number high_;
  std::vector<Number> specials_;
  std::vector<Number> extremes_;
  std::vector<Number> binades_;  // The powers of two whose binades meet the domain.
  std::vector<Number> sweep_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_VALUES_H_
