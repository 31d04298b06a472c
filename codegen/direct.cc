#include "thaw/codegen/direct.h"

#include <algorithm>

#include "thaw/codegen/adapter.h"
#include "thaw/codegen/cpp_names.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"
#include "thaw/spec/mentions.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using spec::Binding;
using spec::Export;
using spec::Extent;
using spec::Op;

bool NeedsLayout(const Binding& binding) {
  return std::ranges::any_of(binding.layout, [](const auto& entry) {
    const spec::LayoutNeeds& needs = entry.second;
    return needs.align > 0 || needs.pad > 0 || needs.order != internal::Order::kRow;
  });
}

// `ok` may name a 0-dim tensor for its value.
bool TakesTensors(const Op& op, const spec::CppSource& source) {
  const std::vector<std::string> tensors = op.tensors();
  const std::vector<spec::Use> all = UsesOf(source);
  const bool takes_pointers = std::ranges::any_of(
      all, [](const spec::Use& use) { return use.member == "data" || use.member == "value"; });
  return std::ranges::any_of(source.parts(), [&](const spec::Text* part) {
    const bool is_test = source.ok && part == &*source.ok;
    return std::ranges::any_of(spec::FindUses(part->text), [&](const spec::Use& use) {
      if (!use.member.empty() || use.assigned || std::ranges::count(tensors, use.name) == 0)
        return false;
      return !(takes_pointers && (is_test || use.addressed) && spec::IsSingle(op, use.name));
    });
  });
}

}  // namespace

std::vector<const Extent*> ExportedShape(const Op& op, const Export& function,
                                         const std::string& tensor) {
  const bool has_numel = function.Takes(Export::kNumel);
  std::vector<const Extent*> entries;
  if (const std::optional<spec::Shape>& shape = op.ShapeOf(tensor)) {
    for (const Extent& extent : *shape) {
      if (extent.kind != Extent::Kind::kEllipsis) {
        entries.push_back(&extent);
      } else if (has_numel) {
        entries.push_back(nullptr);
      }
    }
  } else if (has_numel && !spec::IsSingle(op, tensor)) {
    entries.push_back(nullptr);
  }
  return entries;
}

std::string RawType(const Op& op, const Export& function, const std::string& tensor) {
  return Concat({"adapt::Raw<", CppType(op.DtypeOf(tensor, function.dtype)), ", ",
                 ExportedShape(op, function, tensor).size(), ">"});
}

bool CanBeDirect(const Op& op, const Export& function, const spec::Row& row,
                 const Binding& binding) {
  const auto has_columns = [](const auto& entry) {
    return entry.second.order != internal::Order::kRow;
  };
  const auto rank = [&](const std::string& tensor) {
    return ExportedShape(op, function, tensor).size();
  };
  const auto is_broadcast = [&](const std::string& tensor) {
    return rank(tensor) != rank(binding.by_element[0]);
  };
  return binding.python() == nullptr && !binding.keep && binding.clobbers.empty() &&
         binding.packed.empty() && !NeedsLayout(binding) && !TakesTensors(op, binding.cpp()) &&
         std::ranges::none_of(row.sides[0].binding.layout, has_columns) &&
         std::ranges::none_of(binding.by_element, is_broadcast);
}

std::string DirectName(const Export& function, const spec::Implementation& side) {
  return Concat({"thaw_direct_", function.symbol, "_", side.name});
}

std::vector<CppParameter> DirectParameters(const Op& op, const Export& function) {
  std::vector<CppParameter> parameters = AdapterParameters(op);
  for (CppParameter& parameter : parameters) {
    if (std::ranges::count(op.tensors(), parameter.name) > 0) {
      parameter.type = RawType(op, function, parameter.name);
    } else if (std::ranges::count(op.decided, parameter.name, &spec::DecidedSize::name) > 0) {
      parameter.type = "int64_t&";
    }
  }
  return parameters;
}

std::string EmitDirectAdapters(const spec::FileDecl& file, const Op& op, const spec::Row& row,
                               const spec::Implementation& side) {
  return Paragraphs(Each(op.exports, [&](const Export& function) -> std::string {
    if (row.backend != Backend::kCpu || row.dtype != function.dtype ||
        !CanBeDirect(op, function, row, side.binding)) {
      return "";
    }
    return EmitAdapter({.file = file,
                        .op = op,
                        .binding = side.binding,
                        .name = DirectName(function, side),
                        .role = side.name,
                        .backend = row.backend,
                        .dtype = row.dtype,
                        .parameters = DirectParameters(op, function),
                        .is_direct = true});
  }));
}

}  // namespace thaw::codegen
