#include "thaw/spec/yaml.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "thaw/core/text.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

using internal::Concat;
using internal::Lower;
using internal::Trim;
using YamlKind = yaml::Item::Kind;

constexpr size_t kMostKeys = 1000;
constexpr size_t kMostItems = 100'000;
constexpr size_t kLongestText = 65'536;
constexpr size_t kLongestCode = 16'384;
constexpr std::string_view kQuoteIt = "; if this is code, put it in quotes";

// `format` is 0 for a file that has none of thaw's.
std::shared_ptr<const yaml::Tree> ParseTree(const SourceFile& file, int format) try {
  auto tree = std::make_shared<const yaml::Tree>(file.path, file.text);
  if (format > 0) tree->CheckFormat(format);
  return tree;
} catch (const Error& error) {
  throw DeclarationError(error.what());
}

// Nothing for NaN.
std::optional<double> ParseYamlNumber(std::string_view written) {
  std::string text = Lower(written);
  if (text.starts_with('+')) text.erase(0, 1);
  if (text.ends_with(".inf")) text.erase(text.size() - 4, 1);
  const std::optional<double> value = internal::ParseNumber<double>(text);
  return value && !std::isnan(*value) ? value : std::nullopt;
}

}  // namespace

Node::Node(std::shared_ptr<const yaml::Item> yaml, Location at, Mistakes* mistakes)
    : yaml_(std::move(yaml)), at_(std::move(at)), mistakes_(mistakes) {}

Node Node::Parse(const SourceFile& file, int format, Mistakes& mistakes) {
  const std::shared_ptr<const yaml::Tree> tree = ParseTree(file, format);
  for (const std::string& message : tree->repeated_keys()) mistakes.Add(message);
  return {{tree, &tree->root()}, {file.path, tree->root().line, tree->root().column}, &mistakes};
}

Node Node::ParseForeign(const SourceFile& file) {
  const std::shared_ptr<const yaml::Tree> tree = ParseTree(file, 0);
  return {{tree, &tree->root()}, {file.path, tree->root().line, tree->root().column}, nullptr};
}

Node Node::Of(const Text& text) {
  const auto owner = std::make_shared<std::pair<std::string, yaml::Item>>(text.text, yaml::Item());
  owner->second = yaml::Item(owner->first);
  return {{owner, &owner->second}, text.at, nullptr};
}

Node Node::Child(const yaml::Item& child) const {
  return {{yaml_, &child}, {at_.file, child.line, child.column}, mistakes_};
}

bool Node::is_null() const { return yaml_->kind == YamlKind::kNull; }

bool Node::is_map() const { return yaml_->kind == YamlKind::kMap; }

bool Node::is_sequence() const { return yaml_->kind == YamlKind::kList; }

bool Node::is_number() const { return ParseYamlNumber(Trim(yaml_->text())).has_value(); }

size_t Node::size() const { return is_sequence() ? yaml_->children().size() : 0; }

bool Node::has(std::string_view key) const { return yaml_->Find(key) != nullptr; }

void Node::Expected(std::string_view what) const {
  std::string found = Concat({"\"", yaml_->text().substr(0, 60), "\""});
  if (is_null()) found = "nothing";
  if (is_map()) found = "a map";
  if (is_sequence()) found = "a list";
  FailAt(at_, {"expected ", what, ", got ", found});
}

Text Node::AsText(std::string_view what) const {
  if (yaml_->text().size() > kLongestText) {
    FailAt(at_, {what, " is past the limit of ", kLongestText, " bytes"});
  }
  return AsLongText(what);
}

Text Node::AsLongText(std::string_view what) const {
  if (yaml_->kind != YamlKind::kScalar) Expected(what);
  return {std::string(Trim(yaml_->text())), at_};
}

Text Node::AsCode(std::string_view what) const {
  if (yaml_->tagged) FailAt(at_, {"YAML takes a leading ! for a tag", kQuoteIt});
  if (is_map()) FailAt(at_, {"expected ", what, ", got a map", kQuoteIt});
  if (yaml_->text().size() > kLongestCode) {
    FailAt(at_, {"code is past the limit of ", kLongestCode, " characters"});
  }
  Text code = AsText(what);
  if (code.text.empty()) Expected(what);
  RefuseIfCutOff();
  // Code goes on one line, and the emitters use control characters as marks of their own.
  std::ranges::replace_if(code.text, [](unsigned char c) { return c < ' '; }, ' ');
  return code;
}

void Node::RefuseIfCutOff() const {
  if (IsBalanced(yaml_->text())) return;
  FailAt(at_, {"a bracket or quote is unmatched in \"", Trim(yaml_->text()),
               "\"; inside {} or [] YAML splits at commas", kQuoteIt});
}

bool Node::AsBool() const {
  const std::string text = Lower(yaml_->text());
  if (text == "true" || text == "yes" || text == "y" || text == "on") return true;
  if (text == "false" || text == "no" || text == "n" || text == "off") return false;
  Expected("true or false");
}

double Node::AsNumber() const {
  const std::optional<double> value = ParseYamlNumber(AsText("a number").text);
  if (!value) Expected("a number");
  return *value;
}

int64_t Node::AsInteger(int64_t least, int64_t most) const {
  std::optional<int64_t> value = internal::ParseNumber<int64_t>(yaml_->text());
  if (!value) {
    // As in 1e6. Past 2^53 a double may have been rounded.
    const double real = AsNumber();
    if (real == std::floor(real) && std::fabs(real) <= 0x1p53) value = static_cast<int64_t>(real);
  }
  if (!value || *value < least || *value > most) {
    Expected(Concat({"a whole number in [", least, ", ", most, "]"}));
  }
  return *value;
}

std::vector<Node> Node::AsList() const {
  std::vector<Node> items;
  const auto check = [&](size_t count) {
    if (count > kMostItems) FailAt(at_, {"a list is past the limit of ", kMostItems, " items"});
  };
  if (is_null()) return items;
  if (is_sequence()) {
    check(size());
    items.reserve(size());
    for (const yaml::Item* item : yaml_->children()) items.push_back(Child(*item));
    return items;
  }
  const std::string_view whole = yaml_->text();
  if (FindOutsideBrackets(whole, ",") == std::string_view::npos) return {*this};
  for (std::string_view rest = whole; !rest.empty();) {
    const size_t end = std::min(FindOutsideBrackets(rest, ","), rest.size());
    const std::string_view item = Trim(rest.substr(0, end));
    if (!item.empty()) items.push_back(Of({std::string(item), at_ + (item.data() - whole.data())}));
    check(items.size());
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return items;
}

std::vector<Node::Entry> Node::AsEntries(std::string_view what) const {
  if (!is_map()) Expected(what);
  if (yaml_->children().size() > 2 * kMostKeys) {
    FailAt(at_, {"a map is past the limit of ", kMostKeys, " keys"});
  }
  std::vector<Entry> entries;
  entries.reserve(yaml_->children().size() / 2);
  for (const auto& [key, value] : yaml_->entries()) {
    Entry& entry = entries.emplace_back(Entry{Child(key).AsText("a key"), Child(value)});
    if (!entry.value.is_null()) continue;
    entry.value.at_ = entry.key.at;
    if (!IsBalanced(entry.key.text)) {
      FailAt(entry.key.at,
             {"inside {} YAML splits at commas, which cut off \"", entry.key.text, "\"", kQuoteIt});
    }
  }
  return entries;
}

Fields::Fields(const Node& node, std::string_view what, const std::vector<std::string>& keys)
    : mistakes_(node.mistakes_), at_(node.at()), what_(what), entries_(node.AsEntries(what)) {
  const auto is_unknown = [&](const Node::Entry& entry) {
    return std::ranges::find(keys, entry.key.text) == keys.end();
  };
  for (Node::Entry& entry : entries_) {
    if (!is_unknown(entry)) continue;
    Text& key = entry.key;
    const std::string message =
        Concat({key.at, ": unknown key \"", key.text, "\"", internal::Suggest(key.text, keys)});
    if (mistakes_ == nullptr) throw DeclarationError(message);
    mistakes_->Add(message);
    // Reading on as if it were spelt right finds other mistakes, and none that follow from this
    // one.
    const std::string* meant = internal::Nearest(key.text, keys);
    if (meant != nullptr && Find(*meant) == nullptr) key.text = *meant;
  }
  std::erase_if(entries_, is_unknown);
}

const Node* Fields::Find(std::string_view key) const {
  for (const Node::Entry& entry : entries_) {
    if (entry.key.text == key) return &entry.value;
  }
  return nullptr;
}

const Node& Fields::Require(std::string_view key) const {
  const Node* node = Find(key);
  if (node == nullptr) FailAt(at_, {"expected the key \"", key, "\" in ", what_});
  return *node;
}

std::vector<Node> Fields::List(std::string_view key) const {
  const Node* node = Find(key);
  return node == nullptr ? std::vector<Node>() : node->AsList();
}

std::vector<Node::Entry> Fields::Entries(std::string_view key, std::string_view what) const {
  const Node* node = Find(key);
  return node == nullptr || node->is_null() ? std::vector<Node::Entry>() : node->AsEntries(what);
}

}  // namespace thaw::spec
