#ifndef THAW_CORE_DTYPE_H_
#define THAW_CORE_DTYPE_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "thaw/core/complex.h"
#include "thaw/core/half.h"

// The dtype table. A new dtype is a row at its end:
//   X(enumerator, C++ type, name, alias, category, values, DLPack's code, Python's buffer code)
// dtype_info.cc has the ways to write `values`, which for a complex dtype are those of each part,
// and turns each row into a DtypeInfo.
// clang-format off
#define THAW_INTERNAL_FOR_EACH_DTYPE(X)                                                              \
  X(kBool,     bool,             "bool",     "",       kBool,     Whole<bool>(),     kDLBool,   "?") \
  X(kUInt8,    uint8_t,          "uint8",    "byte",   kInteger,  Whole<uint8_t>(),  kDLUInt,   "B") \
  X(kInt8,     int8_t,           "int8",     "char",   kInteger,  Whole<int8_t>(),   kDLInt,    "b") \
  X(kInt16,    int16_t,          "int16",    "short",  kInteger,  Whole<int16_t>(),  kDLInt,    "h") \
  X(kInt32,    int32_t,          "int32",    "int",    kInteger,  Whole<int32_t>(),  kDLInt,    "i") \
  X(kInt64,    int64_t,          "int64",    "long",   kInteger,  Whole<int64_t>(),  kDLInt,    "l") \
  X(kFloat16,  ::thaw::Float16,  "float16",  "half",   kFloating, Ieee(11, 15),      kDLFloat,  "e") \
  X(kBFloat16, ::thaw::BFloat16, "bfloat16", "",       kFloating, Ieee(8, 127),      kDLBfloat, "")  \
  X(kFloat32,  float,            "float32",  "float",  kFloating, Ieee(24, 127),     kDLFloat,  "f") \
  X(kFloat64,  double,           "float64",  "double", kFloating, Ieee(53, 1023),    kDLFloat,  "d") \
  X(kUInt16,   uint16_t,         "uint16",   "",       kInteger,  Whole<uint16_t>(), kDLUInt,   "H") \
  X(kUInt32,   uint32_t,         "uint32",   "",       kInteger,  Whole<uint32_t>(), kDLUInt,   "I") \
  X(kUInt64,   uint64_t,         "uint64",   "",       kInteger,  Whole<uint64_t>(), kDLUInt,   "L") \
  X(kComplex64,  ::thaw::Complex64,  "complex64",  "cfloat",  kComplex, Ieee(24, 127),  kDLComplex, "Zf")      \
  X(kComplex128, ::thaw::Complex128, "complex128", "cdouble", kComplex, Ieee(53, 1023), kDLComplex, "Zd")      \
  X(kFloat8E4M3Fn, ::thaw::Float8E4M3Fn, "float8_e4m3fn", "", kFloating, Finite(4, 7), kDLFloat8_e4m3fn, "")  \
  X(kFloat8E5M2,   ::thaw::Float8E5M2,   "float8_e5m2",   "", kFloating, Ieee(3, 15),  kDLFloat8_e5m2,   "")
// clang-format on

namespace thaw {

// The type of a tensor's elements.
enum class Dtype : uint8_t {
#define THAW_X(enumerator, type, ...) enumerator,
  THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)
#undef THAW_X
};

namespace internal {

#define THAW_X(enumerator, type, ...) Dtype::enumerator,
inline constexpr Dtype kAllDtypes[] = {THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)};
#undef THAW_X
inline constexpr int kNumDtypes = sizeof(kAllDtypes);

// In the order in which they promote.
enum class Category : uint8_t { kBool, kInteger, kFloating, kComplex };

constexpr Category CategoryOf(Dtype dtype) {
#define THAW_X(enumerator, type, name, alias, category, ...) Category::category,
  constexpr Category kCategories[] = {THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)};
#undef THAW_X
  const int number = static_cast<int>(dtype);
  return number < kNumDtypes ? kCategories[number] : Category::kInteger;
}

// Bool or an integer. Ask this, and not whether it is no float: there can be other categories.
constexpr bool IsIntegral(Dtype dtype) { return CategoryOf(dtype) <= Category::kInteger; }

// Room for an element of any dtype.
union AnyElement {
#define THAW_X(enumerator, type, ...) type enumerator;
  THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)
#undef THAW_X
};

template <typename T>
struct DtypeOf;
template <ComplexClass C>
struct DtypeOf<C> : DtypeOf<Complex<typename C::value_type>> {};
#define THAW_X(enumerator, type, ...) \
  template <>                         \
  struct DtypeOf<type> : std::integral_constant<Dtype, Dtype::enumerator> {};
THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)
#undef THAW_X

// Takes the names that to_string gives and the usual aliases ("float", "half", "torch.int64"), in
// any letter case.
std::optional<Dtype> ParseDtype(std::string_view text);

// Returns f(std::type_identity<T>()), with T the C++ type of `dtype`.
template <typename F>
constexpr decltype(auto) VisitDtype(Dtype dtype, F&& f) {
  switch (dtype) {
#define THAW_X(enumerator, type, ...) \
  case Dtype::enumerator:             \
    return f(std::type_identity<type>());
    THAW_INTERNAL_FOR_EACH_DTYPE(THAW_X)
#undef THAW_X
  }
  __builtin_unreachable();
}

// Throws: code that takes an element for one number has been given a complex one.
[[noreturn, gnu::cold]] void RefuseComplex(Dtype dtype);

// As VisitDtype, for an `f` that takes an element for one number. Throws for a complex dtype.
template <typename F>
decltype(auto) VisitRealDtype(Dtype dtype, F&& f) {
  using Result = decltype(f(std::type_identity<float>()));
  return VisitDtype(dtype, [&]<typename T>(std::type_identity<T> type) -> Result {
    if constexpr (kIsComplex<T>) {
      RefuseComplex(dtype);
    } else {
      return f(type);
    }
  });
}

// The dtype of a complex one's real and imaginary parts. Any other dtype is its own.
constexpr Dtype PartDtype(Dtype dtype) {
  if (dtype == Dtype::kComplex64) return Dtype::kFloat32;
  return dtype == Dtype::kComplex128 ? Dtype::kFloat64 : dtype;
}

// What a reference that is a call is given in its place.
constexpr Dtype WidestDtype(Dtype dtype) {
  return CategoryOf(dtype) == Category::kComplex ? Dtype::kComplex128 : Dtype::kFloat64;
}

}  // namespace internal

// The dtype whose elements are of C++ type T, which may be a std::complex.
template <typename T>
inline constexpr Dtype dtype_of = internal::DtypeOf<std::remove_cv_t<T>>::value;

// Bytes an element.
constexpr int64_t element_size(Dtype dtype) {
  return internal::VisitDtype(
      dtype, []<typename T>(std::type_identity<T>) -> int64_t { return sizeof(T); });
}

constexpr bool is_complex(Dtype dtype) {
  return internal::CategoryOf(dtype) == internal::Category::kComplex;
}

// False for a complex dtype.
constexpr bool is_floating_point(Dtype dtype) {
  return internal::CategoryOf(dtype) == internal::Category::kFloating;
}

// "float32".
std::string_view to_string(Dtype dtype);

}  // namespace thaw

#endif  // THAW_CORE_DTYPE_H_
