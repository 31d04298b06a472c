#include <cmath>
#include <limits>
#include <set>
#include <string>

#include "thaw/core/dlpack.h"
#include "thaw/core/element.h"
#include "thaw/core/testing.h"

namespace thaw::internal {
namespace {

TEST(DtypeTable, EachRowIsFoundByItsNameAndAlias) {
  for (const Dtype dtype : kAllDtypes) {
    const DtypeInfo& info = DtypeInfo::Of(dtype);
    EXPECT_EQ(info.dtype, dtype);
    EXPECT_EQ(ParseDtype(info.name), dtype);
    EXPECT_EQ(ParseDtype(info.alias), info.alias.empty() ? std::nullopt : std::optional(dtype));
  }
}

TEST(DtypeTable, EachRowDescribesItsCppType) {
  for (const Dtype dtype : kAllDtypes) {
    const DtypeInfo& info = DtypeInfo::Of(dtype);
    SCOPED_TRACE(info.name);
    VisitDtype(dtype, [&]<typename T>(std::type_identity<T>) {
      using Limits = std::numeric_limits<T>;
      EXPECT_EQ(info.size, int64_t{sizeof(T)});
      EXPECT_EQ(info.is_integral(), std::is_integral_v<T>);
      EXPECT_EQ(IsIntegral(dtype), std::is_integral_v<T>);
      if constexpr (Limits::is_specialized) {
        EXPECT_EQ(info.digits, Limits::digits);
        EXPECT_EQ(info.lowest, static_cast<Number>(Limits::lowest()));
        EXPECT_EQ(info.max, static_cast<Number>(Limits::max()));
      }
    });
  }
}

TEST(DtypeTable, AnElementKeepsTheValuesThatItsRowClaims) {
  for (const Dtype dtype : kAllDtypes) {
    const DtypeInfo& info = DtypeInfo::Of(dtype);
    if (info.is_complex()) continue;
    SCOPED_TRACE(info.name);
    for (const Number x : {info.lowest, info.max, info.Previous(info.max), info.Next(0)}) {
      EXPECT_EQ(Element::Of(dtype, x).value(), x);
    }
    for (const Number x : info.specials) {
      EXPECT_EQ(std::fpclassify(Element::Of(dtype, x).value()), std::fpclassify(x));
    }
  }
}

TEST(DtypeTable, AFloatsRowRoundsAsItsTypeDoes) {
  for (const Dtype dtype : kAllDtypes) {
    const DtypeInfo& info = DtypeInfo::Of(dtype);
    if (!is_floating_point(dtype) || !info.has_infinity()) continue;
    const Number least = info.Ulp(0);
    for (const Number x : {1 + info.epsilon / 2, 1 + 3 * info.epsilon / 2, least / 2, 3 * least / 2,
                           info.max + info.Ulp(info.max) / 4, info.limit()}) {
      EXPECT_EQ(Element::Of(dtype, x).value(), info.Round(x)) << info.name << " " << x;
    }
  }
}

TEST(DtypeTable, ARowOfEightBitsStepsThroughTheValuesOfItsType) {
  for (const Dtype dtype : {Dtype::kFloat8E4M3Fn, Dtype::kFloat8E5M2}) {
    const DtypeInfo& info = DtypeInfo::Of(dtype);
    uint8_t bits = 0;
    for (Number x = 0; x <= info.max; x = info.Next(x), ++bits) {
      ASSERT_EQ(Element::At(&bits, dtype, 0).value(), x);
      const Number tie = x + info.Ulp(x) / 2;
      if (x < info.max) {
        ASSERT_EQ(Element::Of(dtype, tie).value(), info.Round(tie));
      }
    }
    EXPECT_FALSE(std::isfinite(Element::At(&bits, dtype, 0).value()));
  }
}

TEST(DtypeTable, HoldingIsOfEveryValue) {
  const auto holds = [](Dtype wide, Dtype narrow) {
    return DtypeInfo::Of(wide).Holds(DtypeInfo::Of(narrow));
  };
  EXPECT_TRUE(holds(Dtype::kFloat32, Dtype::kBFloat16));
  EXPECT_TRUE(holds(Dtype::kFloat64, Dtype::kInt32));
  EXPECT_TRUE(holds(Dtype::kInt16, Dtype::kUInt8));
  EXPECT_FALSE(holds(Dtype::kFloat64, Dtype::kInt64));
  EXPECT_FALSE(holds(Dtype::kBFloat16, Dtype::kFloat16));
  EXPECT_FALSE(holds(Dtype::kFloat16, Dtype::kBFloat16));
  EXPECT_FALSE(holds(Dtype::kUInt64, Dtype::kInt8));
  EXPECT_FALSE(holds(Dtype::kInt64, Dtype::kFloat16));
}

TEST(DtypeTable, NoTwoRowsLookAlikeToOtherLibraries) {
  std::set<std::string> buffer_codes;
  for (const Dtype dtype : kAllDtypes) {
    EXPECT_EQ(from_dlpack(to_dlpack(TensorBase::empty({1}, dtype))).dtype(), dtype);
    const std::string code = DtypeInfo::Of(dtype).buffer_code;
    EXPECT_TRUE(code.empty() || buffer_codes.insert(code).second) << code;
  }
}

}  // namespace
}  // namespace thaw::internal
