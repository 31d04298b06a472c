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
using spec::Mentions;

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
      runs.push_back("&" + DeclareTensor(name, runs.size()));
    }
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

  // The fields of an internal::Needs, or nothing if any tensor will do.
  std::string NeedsOf(const std::string& name, const Mentions& mentions, bool written) const {
    std::vector<std::string> needs = {StridesField(mentions, in_runs_)};
    if (const auto found = scope_.binding.layout.find(name); found != scope_.binding.layout.end()) {
      needs.push_back(Concat({".align = ", found->second.align, ", .pad = ", found->second.pad}));
    }
    std::erase(needs, "");
    if (needs.empty() || !written) return Join(needs);
    const char* access = scope_.op.FindArgument(name) != nullptr ? "kReadWrite" : "kWrite";
    return Concat({".access = adapt::Access::", access, ", ", Join(needs)});
  }

  // Returns the tensor as the kernel gets it. The outputs must be declared first.
  std::string DeclareTensor(const std::string& name, size_t index) {
    const Mentions mentions(name, scope_.uses);
    const bool written = index < scope_.op.outputs().size();
    const bool viewed = mentions.assigned || !mentions.members.empty();
    const std::string needs = NeedsOf(name, mentions, written);
    // The tensors that the kernel must not find aliased with this one.
    const std::string apart = written || scope_.binding.alias ? "" : Join(outputs_);
    const bool staged = !needs.empty() || !apart.empty();
    if (staged || viewed) scope_.wrapped.insert(name);
    std::string tensor = scope_.ParameterName(name);
    if (staged) {
      const std::string holder = "thaw_staged_" + name;
      scope_.locals.push_back(Concat(
          {"const adapt::Staged ", holder, "(", tensor, ", {", needs, "}, {", apart, "});"}));
      if (written) scope_.write_backs.push_back(holder + ".WriteBack();");
      tensor = holder + ".get()";
    }
    if (viewed) {
      const Dtype dtype = scope_.op.DtypeOf(name, scope_.adapter.dtype);
      scope_.views.push_back(
          Concat({"const adapt::Operand<",
                  dtype == scope_.adapter.dtype ? "scalar_t" : CppType(dtype), "> ", name,
                  "(kOpName, ", tensor, in_runs_ ? Concat({", thaw_runs, ", index}) : "", ");"}));
    } else if (staged && scope_.Uses(name)) {
      scope_.locals.push_back("const thaw::TensorBase& " + name + " = " + tensor + ";");
    }
    if (written) outputs_.push_back("&" + tensor);
    return tensor;
  }

  AdapterScope& scope_;
  const bool in_runs_ = IsInRuns();
  std::vector<std::string> outputs_;  // Their addresses, as the kernel gets them.
};

}  // namespace

void DeclareTensors(AdapterScope& scope) { TensorWriter(scope).Write(); }

}  // namespace thaw::codegen
