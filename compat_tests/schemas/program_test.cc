// The typed API of ops.yaml, calls to it by name and from C, and shadow.

#include <schemas/schemas.h>

#include <optional>
#include <string>
#include <vector>

#include "thaw/c_api.h"
#include "thaw/compat_tests/schemas/kernels.h"
#include "thaw/core/testing.h"

namespace thaw {
namespace {

using ::schemas::Tensor;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

template <typename T = float>
Tensor Of(const std::vector<T>& values) {
  return Tensor::from_vector(values);
}

auto Refuses(const std::string& message) { return ThrowsMessage<Error>(HasSubstr(message)); }

TEST(SchemaTest, AnAbsentTensorIsNullAndHasNoShapeToMeet) {
  const Tensor x = Of({1, 2}).view({1, 2});
  EXPECT_THAT(schemas::biased(x).to_vector<float>(), ElementsAre(1, 2));
  EXPECT_THAT(schemas::biased(x, Of({10, 20})).to_vector<float>(), ElementsAre(11, 22));
  EXPECT_THAT([&] { (void)schemas::biased(x, Of({1})); }, Refuses("bias must have shape [N]"));
  EXPECT_THAT(schemas::limit(x, std::nullopt).to_vector<float>(), ElementsAre(1, 2));
  EXPECT_THAT(schemas::limit(x, Of({1.5})).to_vector<float>(), ElementsAre(1, 1.5));
}

TEST(SchemaTest, AListIsWrittenMemberByMemberWhateverTheirLayouts) {
  const Tensor wide = Of<int32_t>({1, 0, 2, 0});
  const Tensor stepped = wide.as_strided({2}, {2}, 0);
  const Tensor single = Of<int32_t>({5});
  schemas::add_each_({stepped, single}, {Of<int32_t>({10, 20}), single});
  EXPECT_THAT(wide.to_vector<int32_t>(), ElementsAre(11, 0, 22, 0));
  EXPECT_THAT(single.to_vector<int32_t>(), ElementsAre(10));
}

TEST(SchemaTest, AListIsRefusedBeforeAnythingIsWritten) {
  const Tensor a = Of<int32_t>({1});
  const Tensor b = Of<int32_t>({1, 2});
  EXPECT_THAT([&] { schemas::add_each_({a, b}, {a}); },
              Refuses("ys must have as many tensors as xs"));
  EXPECT_THAT([&] { schemas::add_each_({a, b}, {a, a.clone()}); },
              Refuses("ys[1] must have shape"));
  EXPECT_THAT([&] { schemas::add_each_({a, a}, {a, a}); },
              Refuses("xs[0] and xs[1] are both written"));
  EXPECT_THAT([&] { (void)schemas::join({Of({1}), a}); },
              Refuses("xs[1] must be float32 like xs[0]"));
  EXPECT_THAT(a.to_vector<int32_t>(), ElementsAre(1));
}

TEST(SchemaTest, AResultTakesItsSizeFromTheMembers) {
  EXPECT_THAT(schemas::join({Of({1}), Of({}), Of({2, 3})}).to_vector<float>(),
              ElementsAre(1, 2, 3));
  EXPECT_THAT(schemas::join({}).sizes(), ElementsAre(0));
}

TEST(SchemaTest, StringsAndDtypesChooseAndNumbersComeBackPlain) {
  const Tensor x = Of<int32_t>({3, -1, 7});
  EXPECT_EQ(schemas::fold(x), 9);
  EXPECT_EQ(schemas::fold(x, std::string_view("maximum").substr(0, 3)), 7);
  EXPECT_THAT([&] { (void)schemas::fold(x, "mean"); }, Refuses(R"(got "mean")"));
  EXPECT_THAT(schemas::widen(x, Dtype::kFloat64).to_vector<double>(), ElementsAre(3, -1, 7));
  EXPECT_EQ(schemas::ramp(2).dtype(), Dtype::kFloat32);
  EXPECT_THAT(schemas::ramp(2, Dtype::kInt64).to_vector<int64_t>(), ElementsAre(0, 1));
  EXPECT_TRUE(schemas::same(Of<int8_t>({1}), Of<int8_t>({1})));
  EXPECT_EQ(schemas::greatest(Of({1, 2.5})), 2.5);
}

TEST(SchemaTest, TheCAbiTakesListsAndStrings) {
  float elements[] = {1, 2, 3};
  int64_t lengths[] = {1, 2};
  const auto view = [](void* data, int64_t* length, DLDataTypeCode code) {
    return DLTensor{data, {kDLCPU, 0}, 1, {static_cast<uint8_t>(code), 32, 1}, length, nullptr, 0};
  };
  const DLTensor a = view(elements, lengths, kDLFloat);
  const DLTensor b = view(elements + 1, lengths + 1, kDLFloat);
  const thaw_value members[] = {thaw_tensor(&a), thaw_tensor(&b)};
  const double factors[] = {10, 0.5};
  const thaw_value scaling[] = {thaw_tensors(members, 2), thaw_floats(factors, 2)};
  ASSERT_EQ(thaw_call("scale_each_", scaling, 2, nullptr, 0), THAW_OK) << thaw_last_error();
  EXPECT_THAT(elements, ElementsAre(10, 1, 1.5));

  int32_t whole[] = {4, -6};
  const DLTensor x = view(whole, lengths + 1, kDLInt);
  const thaw_value folding[] = {thaw_tensor(&x), thaw_string("min")};
  DLManagedTensorVersioned* result = nullptr;
  ASSERT_EQ(thaw_call("fold", folding, 2, &result, 1), THAW_OK) << thaw_last_error();
  EXPECT_EQ(*static_cast<int64_t*>(result->dl_tensor.data), -6);
  result->deleter(result);
}

class ShadowTest : public ::testing::Test {
 protected:
  ShadowTest() {
    set_routes("shadow@100%");
    reset_call_counts();
    set_shadow_options({.on_mismatch = [this](const Mismatch& m) { found_.push_back(m.message); }});
  }
  ~ShadowTest() override {
    kernels::faulty = false;
    set_routes("");
    set_shadow_options({});
  }

  // Each of these five has a case of its own kind. Callers get legacy's results.
  static void CallEach() {
    EXPECT_THAT(schemas::biased(Of({1}).view({1, 1})).to_vector<float>(), ElementsAre(1));
    std::vector<Tensor> xs;
    std::vector<Tensor> ys;
    for (int32_t t = 0; t < 5; ++t) {
      xs.push_back(Of<int32_t>({t, t}));
      ys.push_back(Of<int32_t>({1, 1}));
    }
    schemas::add_each_(xs, ys);
    EXPECT_THAT(xs[4].to_vector<int32_t>(), ElementsAre(5, 5));
    EXPECT_THAT(schemas::join({Of({}), Of({7})}).to_vector<float>(), ElementsAre(7));
    EXPECT_EQ(schemas::fold(Of<int32_t>({1, 2}), "max"), 2);
    (void)schemas::widen(Of<int32_t>({16777217}), Dtype::kFloat64);
  }

  std::vector<std::string> found_;
};

TEST_F(ShadowTest, RightKernelsAreComparedAndAgree) {
  CallEach();
  schemas::scale_each_({Of({1}), Of({2, 3})}, {0.1, 3});
  EXPECT_THAT(found_, IsEmpty());
  int64_t compared = 0;
  for (const auto& row : call_counts()) compared += row.compared;
  EXPECT_EQ(compared, 6);
}

TEST_F(ShadowTest, EachFaultIsAMismatch) {
  kernels::faulty = true;
  CallEach();
  EXPECT_THAT(found_, ElementsAre(HasSubstr("is 1 from legacy and 2 from native"),
                                  HasSubstr("xs[4][0] is 5 from legacy and 4 from native"),
                                  HasSubstr("out[0] is 7 from legacy"),
                                  HasSubstr("is 2 from legacy and 1 from native"),
                                  HasSubstr("is 16777217 from legacy and 16777216 from native")));
}

}  // namespace
}  // namespace thaw
