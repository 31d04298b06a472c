#include "thaw/th_shim/generator/bridge_call.h"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "thaw/core/text.h"

namespace thaw::th_shim {
namespace {

// Splits at the commas that are in no brackets.
std::vector<std::string_view> SplitOperands(std::string_view text) {
  std::vector<std::string_view> parts;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ',' && depth == 0)) {
      parts.push_back(internal::Trim(text.substr(start, i - start)));
      start = i + 1;
    } else if (text[i] == '(' || text[i] == ')') {
      depth += text[i] == '(' ? 1 : -1;
    }
  }
  return parts;
}

bool IsResult(const spec::Op& op, std::string_view name) {
  return std::ranges::count(op.results, name, &spec::Result::name) > 0;
}

std::string OnlyName(const spec::Op& op, std::string_view operand) {
  std::string words(operand);
  std::ranges::replace_if(
      words, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
  std::vector<std::string_view> names;
  for (const std::string_view word : internal::Split(words, ' ')) {
    if (op.FindArgument(word) != nullptr || IsResult(op, word)) names.push_back(word);
  }
  return names.size() == 1 ? std::string(names[0]) : "";
}

}  // namespace

BridgeCall ParseBridgeCall(const spec::Op& op, const spec::Row& row) {
  const std::string_view text = row.binding(Side::kLegacy)->cpp().call.text;
  const size_t open = std::min(text.find('('), text.size() - 1);
  const std::string_view head = text.substr(0, open);
  BridgeCall call = {op, row, std::string(head.substr(head.rfind(':') + 1)), {}, {}};
  call.returns = IsResult(op, internal::Trim(head.substr(0, head.find('='))));
  constexpr std::string_view kInfix = "Tensor_";
  for (const std::string_view part :
       SplitOperands(text.substr(open + 1, text.rfind(')') - open - 1))) {
    if (part.starts_with("legacy_TH") && part.find(kInfix) != std::string_view::npos) {
      call.functions.emplace_back(part.substr(part.find(kInfix) + kInfix.size()));
    } else {
      call.operands.push_back(OnlyName(op, part));
    }
  }
  return call;
}

}  // namespace thaw::th_shim
