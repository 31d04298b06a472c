// How an adapter gives each tensor to the kernel.

#include <algorithm>

#include "thaw/codegen/adapter_scope.h"
#include "thaw/codegen/cpp_names.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using internal::Order;
using spec::Mentions;

std::string OrderName(Order order) { return "adapt::Order::k" + CamelCase(to_string(order)); }

std::string StridesField(const Mentions& mentions, bool in_runs) {
  const auto field = [](const char* kind) { return Concat({".strides = adapt::Strides::", kind}); };
  if (mentions.members.contains("step")) return field(in_runs ? "kRuns" : "kOneRun");
  if (mentions.members.contains("strides")) return field("kAll");
  if (!mentions.strides.empty()) {
    return field("kNamed") + ", .named = {" +
           internal::Join({mentions.strides.begin(), mentions.strides.end()}) + "}";
  }
  return mentions.members.contains("data") ? field("kNamed") : "";
}

class TensorWriter {
 public:
  explicit TensorWriter(AdapterScope& scope) : scope_(scope) {}

  void Write() {
    std::vector<std::string> runs;
    for (const std::string& name : scope_.op.tensors()) {
      const spec::Argument* argument = scope_.op.FindArgument(name);
      const bool is_list = argument != nullptr && argument->is_list;
      if (scope_.adapter.is_direct) {
        DeclareRaw(name);
        continue;
      }
      runs.push_back("&" + (is_list ? DeclareList(*argument) : DeclareTensor(name, runs.size())));
    }
    for (const spec::Packing& packing : scope_.binding.packed) DeclarePacked(packing);
    if (in_runs_) scope_.runs = runs;
  }

 private:
  // Whether the call is made once for each run. Calls on the runs of a reduction could not be
  // combined, so it gets a single run.
  bool IsInRuns() const {
    const auto is_shaped = [](const spec::Result& result) { return result.shape.has_value(); };
    const auto takes_step = [&](const std::string& tensor) {
      return Mentions(tensor, scope_.uses).members.contains("step");
    };
    return (scope_.op.kind == spec::Kind::kElementwise || scope_.op.kind == spec::Kind::kRandom) &&
           std::ranges::none_of(scope_.op.results, is_shaped) &&
           std::ranges::any_of(scope_.op.tensors(), takes_step);
  }

  spec::LayoutNeeds LayoutOf(const std::string& name) const {
    const auto found = scope_.binding.layout.find(name);
    return found != scope_.binding.layout.end() ? found->second : spec::LayoutNeeds();
  }

  bool IsPacked(const std::string& name) const {
    return std::ranges::any_of(scope_.binding.packed, [&](const spec::Packing& packing) {
      return std::ranges::count(packing.fields, name, &spec::Packing::Field::tensor) > 0;
    });
  }

  // The fields of an internal::Needs, or nothing if any tensor will do.
  std::string NeedsOf(const std::string& name, const Mentions& mentions) const {
    const spec::LayoutNeeds layout = LayoutOf(name);
    std::vector<std::string> needs = {StridesField(mentions, in_runs_)};
    if (needs[0].empty() && layout.order != Order::kRow) {
      needs[0] = ".strides = adapt::Strides::kNamed";
    }
    if (scope_.binding.layout.contains(name)) {
      needs.push_back(Concat({".align = ", layout.align, ", .pad = ", layout.pad}));
    }
    if (layout.order != Order::kRow) needs.push_back(".order = " + OrderName(layout.order));
    if (layout.negative_step) needs.emplace_back(".negative_step = true");
    std::erase(needs, "");
    if (needs.empty() && std::ranges::count(scope_.binding.clobbers, name) == 0) return "";
    needs.insert(needs.begin(), ".access = " + AccessOf(scope_, name));
    return Join(needs);
  }

  // Whether the binding takes a 0-dim tensor for its value. `&out` may instead be for a kernel that
  // takes thaw's tensors, which it cannot be where there are pointers to elements or numbers.
  bool TakesValue(const std::string& name, const Mentions& mentions) const {
    if (!spec::IsSingle(scope_.op, name)) return false;
    const auto is_plain = [&](const spec::Use& use) {
      return use.member == "data" || use.member == "value";
    };
    const auto is_bare = [&](const spec::Use& use) {
      return use.name == name && use.member.empty();
    };
    const bool is_tested =
        scope_.source.ok && std::ranges::any_of(spec::FindUses(scope_.source.ok->text), is_bare);
    return mentions.members.contains("value") ||
           (mentions.addressed && std::ranges::any_of(scope_.uses, is_plain)) ||
           (is_tested && (mentions.assigned || mentions.members.contains("data")));
  }

  std::string View(const std::string& name, const std::string& tensor, size_t index) const {
    const std::string type = ElementType(scope_, name);
    if (scope_.singles.contains(name)) {
      const char* home = scope_.adapter.backend == Backend::kCuda ? "HostCopy" : "HostElement";
      return Concat({"const adapt::Single<", type, ", scalar_t, ", AccessOf(scope_, name),
                     ", adapt::", home, "> ", name, "(kOpName, ", tensor, ");"});
    }
    const Order order = LayoutOf(name).order;
    const std::string rest = in_runs_               ? Concat({", thaw_runs, ", index})
                             : order != Order::kRow ? ", " + OrderName(order)
                                                    : "";
    const spec::Argument* argument = scope_.op.FindArgument(name);
    const char* kind = argument != nullptr && argument->optional ? "OptionalOperand" : "Operand";
    return Concat({"const adapt::", kind, "<", type, "> ", name, "(kOpName, ", tensor, rest, ");"});
  }

  void DeclareRaw(const std::string& name) {
    scope_.wrapped.insert(name);
    if (!scope_.Uses(name) || std::ranges::count(scope_.binding.by_element, name) > 0) return;
    const std::string type = ElementType(scope_, name);
    const std::string given = scope_.ParameterName(name);
    std::string view =
        Concat({"adapt::RawOperand<", type, ", std::tuple_size_v<decltype(", given, ".sizes)>>"});
    if (TakesValue(name, Mentions(name, scope_.uses))) {
      scope_.singles.insert(name);
      view = Concat({"adapt::Single<", type, ", scalar_t, ", AccessOf(scope_, name),
                     ", adapt::HostElement, ", view, ">"});
    }
    scope_.views.push_back(Concat({"const ", view, " ", name, "(kOpName, ", given, ");"}));
  }

  // Returns the tensor as the kernel gets it. The outputs must be declared first.
  std::string DeclareTensor(const std::string& name, size_t index) {
    const Mentions mentions(name, scope_.uses);
    const bool written = index < scope_.op.outputs().size();
    const bool clobbered = std::ranges::count(scope_.binding.clobbers, name) > 0;
    const bool walked = std::ranges::count(scope_.binding.by_element, name) > 0;
    if (TakesValue(name, mentions)) scope_.singles.insert(name);
    const bool viewed = !walked && (mentions.assigned || !mentions.members.empty() ||
                                    scope_.singles.contains(name));
    const std::string needs = NeedsOf(name, mentions);
    // The tensors that the kernel must not find aliased with this one.
    const std::string apart = written || scope_.binding.alias ? "" : Join(outputs_);
    const bool staged = !walked && !IsPacked(name) && (!needs.empty() || !apart.empty());
    if (staged || viewed || walked || scope_.binding.converts) scope_.wrapped.insert(name);
    std::string tensor = scope_.ParameterName(name);
    if (staged) {
      const std::string holder = "thaw_staged_" + name;
      scope_.locals.push_back(Concat(
          {"const adapt::Staged ", holder, "(", tensor, ", {", needs, "}, {", apart, "});"}));
      if (written && !clobbered) scope_.write_backs.push_back(holder + ".WriteBack();");
      tensor = holder + ".get()";
    }
    if (viewed) {
      scope_.views.push_back(View(name, tensor, index));
    } else if (scope_.binding.converts && scope_.Uses(name)) {
      const Dtype dtype = scope_.op.DtypeOf(name, scope_.adapter.dtype);
      scope_.locals.push_back(
          Concat({"const thaw::Promoted ", name, "(", tensor, ", ", Enumerator(dtype), ");"}));
    } else if (staged && scope_.Uses(name)) {
      scope_.locals.push_back("const thaw::TensorBase& " + name + " = " + tensor + ";");
    }
    if (written) outputs_.push_back("&" + tensor);
    return tensor;
  }

  // A kernel that looks into a list gets dense members, and one that takes it whole the caller's.
  std::string DeclareList(const spec::Argument& list) {
    Mentions mentions(list.name, scope_.uses);
    if (mentions.subscripted) mentions.members.insert("data");
    scope_.wrapped.insert(list.name);
    const std::string holder = "thaw_staged_" + list.name;
    const std::string needs = NeedsOf(list.name, mentions);
    scope_.locals.push_back(
        Concat({"adapt::StagedList ", holder, "(", scope_.ParameterName(list.name), ", {", needs,
                "}, {", list.mutated || scope_.binding.alias ? "" : Join(outputs_), "});"}));
    scope_.views.push_back(
        Concat({"[[maybe_unused]] const adapt::ListOperand<", ElementType(scope_, list.name), "> ",
                list.name, "(kOpName, ", holder, ");"}));
    if (list.mutated) {
      scope_.write_backs.push_back(holder + ".WriteBack();");
      outputs_.push_back("&" + holder + ".get()");
    }
    return holder + ".get()";
  }

  void DeclarePacked(const spec::Packing& packing) {
    const auto fields = Each(packing.fields, [&](const spec::Packing::Field& field) {
      return Concat({"{", Quote(field.tensor), ", ", scope_.ParameterName(field.tensor), ", ",
                     field.rank, ", ", AccessOf(scope_, field.tensor), "}"});
    });
    scope_.locals.push_back(Fill(R"(
const adapt::Packed thaw_packed_${name}(kOpName, "${name}", {${fields}}, {${apart}});)",
                                 {{"name", packing.name},
                                  {"fields", Join(fields)},
                                  {"apart", scope_.binding.alias ? "" : Join(outputs_)}}));
    scope_.views.push_back(
        Fill("const adapt::Packed& ${name} = thaw_packed_${name};", {{"name", packing.name}}));
    scope_.write_backs.push_back("thaw_packed_" + packing.name + ".WriteBack();");
  }

  AdapterScope& scope_;
  const bool in_runs_ = !scope_.adapter.is_direct && IsInRuns();
  std::vector<std::string> outputs_;  // Their addresses, as the kernel gets them.
};

}  // namespace

void DeclareTensors(AdapterScope& scope) { TensorWriter(scope).Write(); }

std::string ElementType(const AdapterScope& scope, const std::string& tensor) {
  const auto result = std::ranges::find(scope.op.results, tensor, &spec::Result::name);
  if (result != scope.op.results.end() && result->dtype_argument) return "void";
  const Dtype dtype = scope.op.DtypeOf(tensor, scope.adapter.dtype);
  return dtype == scope.adapter.dtype ? "scalar_t" : CppType(dtype);
}

std::string AccessOf(const AdapterScope& scope, std::string_view name) {
  if (std::ranges::count(scope.binding.clobbers, name) > 0) return "adapt::Access::kClobber";
  if (std::ranges::count(scope.op.outputs(), name) == 0) return "adapt::Access::kRead";
  return scope.op.FindArgument(name) != nullptr ? "adapt::Access::kReadWrite"
                                                : "adapt::Access::kWrite";
}

}  // namespace thaw::codegen
