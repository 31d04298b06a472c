#include "thaw/codegen/call_sites.h"

#include <optional>
#include <string>

#include "thaw/core/text.h"
#include "thaw/spec/tokens.h"

namespace thaw::codegen {
namespace {

using internal::Trim;

// What follows the template arguments or the launch configuration that `rest` starts with, if any.
std::string_view SkipAngles(std::string_view rest) {
  int depth = 0;
  for (std::string_view left = rest; left.starts_with('<') || depth > 0;) {
    const size_t at = spec::FindOutsideBrackets(left, "<>;)");
    if (at == std::string_view::npos || (left[at] != '<' && left[at] != '>')) return rest;
    depth += left[at] == '<' ? 1 : -1;
    left.remove_prefix(at + 1);
    if (depth == 0 && !left.starts_with('<')) return Trim(left);
  }
  return rest;
}

// The call that `code` starts with.
std::optional<CallSite> LeadingCall(std::string_view code) {
  CallSite site;
  std::string_view rest = code;
  do {
    if (rest.starts_with("::")) rest.remove_prefix(2);
    site.name = spec::LeadingIdentifier(rest);
    rest.remove_prefix(site.name.size());
  } while (rest.starts_with("::"));
  rest = SkipAngles(Trim(rest));
  if (site.name.empty() || spec::IsReserved(std::string(site.name)) || !rest.starts_with('(')) {
    return std::nullopt;
  }
  const std::string_view head = code.substr(0, rest.data() - code.data());
  site.function = Trim(head.substr(0, head.find("<<<")));
  while (rest[0] != ')') {
    rest.remove_prefix(1);
    const size_t length = spec::FindOutsideBrackets(rest, ",)");
    if (length == std::string_view::npos) return std::nullopt;
    site.arguments.push_back(Trim(rest.substr(0, length)));
    rest.remove_prefix(length);
  }
  site.text = code.substr(0, rest.data() + 1 - code.data());
  return site;
}

}  // namespace

std::vector<CallSite> FindCallSites(std::string_view code) {
  std::vector<CallSite> sites;
  int depth = 0;
  for (size_t at = 0; at < code.size(); at = spec::SkipToken(code, at)) {
    const std::string_view rest = code.substr(at);
    const std::string_view before = Trim(code.substr(0, at));
    depth += spec::DepthChange(rest[0]);
    const bool is_global = rest.starts_with("::") && !before.ends_with('>') &&
                           (at == 0 || !spec::IsIdentifierPart(code[at - 1]));
    if ((!is_global && !spec::IsIdentifierStart(rest[0])) || before.ends_with('.') ||
        before.ends_with("->") || before.ends_with("::")) {
      continue;
    }
    if (std::optional<CallSite> site = LeadingCall(rest)) {
      site->is_nested = depth > 0;
      sites.push_back(*site);
    }
  }
  return sites;
}

}  // namespace thaw::codegen
