#include <algorithm>
#include <functional>
#include <utility>

#include "thaw/core/dtype_info.h"
#include "thaw/spec/read.h"

namespace thaw::spec {
namespace {

using internal::Structure;
using internal::Trait;
using enum Trait;

constexpr std::pair<Trait, Trait> kClashes[] = {
    {kSymmetric, kLower},        {kSymmetric, kUpper},
    {kHermitian, kLower},        {kHermitian, kUpper},
    {kPositiveDefinite, kLower}, {kPositiveDefinite, kUpper},
    {kPermutation, kSorted},     {kUnit, kSorted},
    {kUnit, kDistinct},          {kUnit, kPermutation}};

// Holds one trait, as the user wrote it, to all else that is declared of the tensor.
class TraitCheck {
 public:
  TraitCheck(const Op& op, const Argument& argument, Trait trait, const Location& at)
      : op_(op), argument_(argument), trait_(trait), at_(at) {
    alone_.add(trait);
  }

  void Run() const {
    CheckCompany();
    CheckShape();
    for (const Row& row : op_.rows) CheckDtype(argument_.dtype.value_or(row.dtype));
    CheckDomain();
  }

 private:
  void Require(bool holds, const internal::Piece& need) const {
    if (!holds) FailAt(at_, {argument_.name, " cannot be ", trait_, ": that needs ", need});
  }

  void CheckCompany() const {
    for (size_t i = 0; i < std::size(internal::kTraitNames); ++i) {
      const auto other = static_cast<Trait>(i);
      Structure single;
      single.add(other);
      const bool clashes = single.is_matrix() != alone_.is_matrix() ||
                           std::ranges::count(kClashes, std::pair(trait_, other)) > 0 ||
                           std::ranges::count(kClashes, std::pair(other, trait_)) > 0;
      if (clashes && argument_.structure.has(other)) {
        FailAt(at_, {argument_.name, " cannot be both ", other, " and ", trait_});
      }
    }
  }

  void CheckShape() const {
    if (!alone_.is_matrix()) return;
    const Shape shape = argument_.shape.value_or(Shape());
    Require(shape.size() >= 2 &&
                std::none_of(shape.end() - 2, shape.end(), std::mem_fn(&Extent::is_variadic)),
            "an entry under `shapes` that ends in a matrix, such as [..., N, N]");
    const std::string& rows = shape[shape.size() - 2].source.text;
    const std::string& columns = shape.back().source.text;
    Require(!alone_.is_mirrored() || rows == columns,
            internal::Concat({"a square matrix, and its shape ends in ", rows, ", ", columns}));
  }

  void CheckDtype(Dtype dtype) const {
    const bool integral = internal::DtypeInfo::Of(dtype).is_integral();
    Require(!integral || !(alone_.is_conditioned() || trait_ == kUnit),
            internal::Concat({"floating-point elements, and not ", dtype}));
    if (!is_complex(dtype)) return;
    Require(!alone_.is_ordered(), internal::Concat({"real elements, and not ", dtype}));
    Require(!argument_.structure.has(kSymmetric) || !argument_.structure.is_conjugate(),
            "real elements, since a complex matrix is either symmetric or hermitian");
  }

  void CheckDomain() const {
    const auto found = op_.domain.find(argument_.name);
    if (found == op_.domain.end()) return;
    const auto [low, high] = found->second;
    const bool has_zero = low <= 0 && high >= 0;
    Require(has_zero || !(alone_.is_triangular() || trait_ == kPermutation),
            "a domain that holds 0");
    Require((has_zero && high > 0) || !alone_.is_conditioned(),
            "a domain that holds 0 and some positive numbers");
    Require((has_zero && high >= 1) || trait_ != kUnit, "a domain that holds 0 and 1");
  }

  const Op& op_;
  const Argument& argument_;
  Trait trait_;
  Structure alone_;
  const Location& at_;
};

}  // namespace

void ReadStructure(const Fields& fields, Op& op) {
  std::vector<std::string> inputs;
  for (const Argument& argument : op.arguments) {
    if (argument.type == Type::kTensor && !argument.is_list) inputs.push_back(argument.name);
  }
  const std::vector<std::string> names(std::begin(internal::kTraitNames),
                                       std::end(internal::kTraitNames));
  for (const auto& [name, value] : fields.Entries("structure", "a map from tensor to traits")) {
    CheckKnown(name, "tensor argument", inputs);
    if (op.kind != Kind::kCustom) {
      FailAt(name.at, {"`structure` needs an op of kind: custom, whose shapes say what a row is"});
    }
    Argument& argument = *std::ranges::find(op.arguments, name.text, &Argument::name);
    const std::vector<Node> items = value.AsList();
    if (items.empty()) FailAt(value.at(), {"expected a trait, such as symmetric"});
    for (const Node& item : items) {
      const Text text = item.AsText("a trait, such as symmetric");
      CheckKnown(text, "trait", names);
      const auto trait = static_cast<Trait>(std::ranges::find(names, text.text) - names.begin());
      argument.structure.add(trait);
      TraitCheck(op, argument, trait, text.at).Run();
    }
  }
}

}  // namespace thaw::spec
