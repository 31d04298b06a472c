#include "thaw/spec/fingerprint.h"

#include <cstdint>

#include "thaw/core/text.h"

namespace thaw::spec {
namespace {

// FNV-1a. It guards against slips, and not against forgery.
class Hash {
 public:
  void Add(std::initializer_list<internal::Piece> pieces) {
    for (const internal::Piece& piece : pieces) {
      for (const char c : piece.str() + '\0') {
        // Reflowing a binding changes nothing.
        if (c != ' ' && c != '\n') {
          state_ = (state_ ^ static_cast<unsigned char>(c)) * 0x100000001b3;
        }
      }
    }
  }

  void Add(const Binding& binding) {
    if (const PythonSource* python = binding.python()) {
      return Add({"python", python->target.text, python->arrays, python->contiguous});
    }
    const CppSource& cpp = binding.cpp();
    Add({cpp.call.text, binding.alias});
    Add({cpp.ok ? cpp.ok->text : "", cpp.workspaces.empty() ? "" : cpp.workspaces[0].size.text});
    for (const auto& part : {cpp.setup, cpp.teardown, cpp.library}) Add({part ? part->text : ""});
    for (const auto& [name, size, type] : cpp.workspaces) {
      const bool is_plain = cpp.workspaces.size() == 1 && name == "workspace" && !type;
      if (!is_plain) Add({name, size.text, type ? type->text : ""});
    }
    for (const auto& [name, layout] : binding.layout) {
      Add({name, layout.align, layout.pad});
      if (layout.order != internal::Order::kRow) Add({layout.order});
      if (layout.negative_step) Add({"negative_step"});
    }
    for (const std::string& name : binding.clobbers) Add({"clobbers", name});
    for (const Packing& packing : binding.packed) {
      for (const auto& [tensor, rank] : packing.fields) Add({"packed", packing.name, tensor, rank});
    }
    for (const std::string& flag : cpp.cflags) Add({flag});
    if (binding.keep) Add({"keep", internal::Join(*binding.keep)});
    if (!binding.chunks.empty()) Add({"chunks", binding.chunks});
  }

  void Add(const std::optional<Expr>& expr) { Add({expr ? to_string(*expr) : ""}); }

  void Add(const Contract& contract) {
    Add({static_cast<int>(contract.kind), contract.ulp, contract.rtol, contract.atol});
    Add(contract.scale);
    if (contract.accumulate)
      Add({"accumulate", contract.accumulate->digits, contract.accumulate->range});
    if (contract.operands) Add({"operands", contract.operands->digits, contract.operands->range});
  }

  void Add(const Divergence& divergence) {
    Add({divergence.side});
    for (const Backend backend : divergence.backends) Add({backend});
    for (const Dtype dtype : divergence.dtypes) Add({dtype});
    Add(divergence.when);
    Add(divergence.reference);
    for (const std::string& fault : divergence.faults) Add({fault});
  }

  std::string Hex() const {
    std::string text;
    for (int shift = 60; shift >= 0; shift -= 4) text += "0123456789abcdef"[state_ >> shift & 15];
    return text;
  }

 private:
  uint64_t state_ = 0xcbf29ce484222325;
};

// Nothing, for an op that has none of these.
void AddIndexNotation(const Op& op, Hash& hash) {
  for (size_t output = 0; output < op.reference_indices.size(); ++output) {
    for (const std::string& index : op.reference_indices[output]) hash.Add({output, index});
  }
  for (const std::string& output : op.without_reference) hash.Add({"unreferenced", output});
  if (op.axis) hash.Add({"axis", *op.axis});
  for (const auto& [name, ends] : op.computed_ends) {
    hash.Add({name});
    hash.Add(ends.low);
    hash.Add(ends.high);
  }
  for (const auto& sizes : op.sizes) {
    hash.Add({"sizes"});
    for (const auto& [name, size] : sizes) hash.Add({name, size});
  }
  for (const Postcondition& entry : op.ensures) {
    hash.Add({"ensures"});
    hash.Add(entry.condition);
    for (const auto& [dtype, binding] : entry.call) {
      hash.Add({dtype});
      hash.Add(binding);
    }
  }
}

}  // namespace

std::string Fingerprint(const Op& op) {
  Hash hash;
  hash.Add({op.schema.text, op.kind});
  if (op.promotion != Promotion::kNone) hash.Add({op.promotion});
  if (op.floating_if) hash.Add(op.floating_if);
  for (const Row& row : op.rows) {
    for (const Side side : internal::kBothSides) {
      const Binding* binding = row.binding(side);
      if (!binding) continue;
      hash.Add({row.backend, row.dtype, side});
      hash.Add(*binding);
      for (const Contract& contract : row.contracts(side)) hash.Add(contract);
    }
    for (const Implementation& candidate : row.candidates) {
      hash.Add({row.backend, row.dtype, candidate.name});
      hash.Add(candidate.binding);
      for (const Contract& contract : row.native_contracts) hash.Add(contract);
    }
  }
  for (const auto& [name, range] : op.typical) hash.Add({"typical", name, range.low, range.high});
  for (const auto& [name, range] : op.domain) hash.Add({name, range.low, range.high});
  for (const Part& part : op.where) {
    hash.Add({part.name, part.expr});
    for (const std::string& index : part.indices) hash.Add({index});
  }
  for (const Expr& expr : op.reference) hash.Add({expr});
  AddIndexNotation(op, hash);
  for (const Argument& argument : op.arguments) {
    if (!argument.structure.empty()) hash.Add({argument.name, argument.structure.bits});
    for (const std::string& choice : argument.choices) hash.Add({argument.name, choice});
    if (argument.lengths)
      hash.Add({argument.name, argument.lengths->first, argument.lengths->second});
  }
  if (op.reference_call) hash.Add(*op.reference_call);
  for (const Divergence& divergence : op.divergences) hash.Add(divergence);
  for (const DecidedSize& size : op.decided) {
    hash.Add({"capacity", size.name, size.capacity});
    hash.Add(size.reference);
  }
  for (const std::string& name : op.scratch) hash.Add({"scratch", name});
  for (const auto& [name, condition] : op.written) hash.Add({"written", name, condition});
  for (const Side side : internal::kBothSides) {
    const Invariants& of = op.invariants(side);
    if (!of.empty())
      hash.Add({side, of.layout, of.threads, of.isa, of.position, internal::Join(of.sizes)});
  }
  return hash.Hex();
}

}  // namespace thaw::spec
