// The values of an op's `str` and `ScalarType` arguments.

#include <algorithm>

#include "thaw/spec/read.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

constexpr size_t kMostChoices = 256;

// The keys that hold expressions.
constexpr std::string_view kKeysWithExpressions[] = {
    "shapes",   "requires",        "where",       "reference", "ensures",
    "contract", "legacy_contract", "divergences", "written",   "capacity"};

void AddChoice(std::string choice, Argument& argument) {
  if (std::ranges::count(argument.choices, choice) == 0) {
    argument.choices.push_back(std::move(choice));
  }
}

// Adds each string that the argument is compared with, somewhere under `node`.
void AddCompared(const Node& node, Argument& argument) {
  if (node.is_map()) {
    for (const Node::Entry& entry : node.AsEntries("a map")) AddCompared(entry.value, argument);
  } else if (node.is_sequence()) {
    for (const Node& item : node.AsList()) AddCompared(item, argument);
  } else if (!node.is_null()) {
    const std::string code = node.AsLongText("text").text;
    for (const std::string_view quoted : FindComparedStrings(code, argument.name)) {
      if (const std::optional<std::string> choice = Unquoted(quoted)) AddChoice(*choice, argument);
    }
  }
}

void AddListed(const Node& node, const std::vector<std::string>& possible, Argument& argument) {
  for (const Node& item : node.AsList()) {
    Text choice = item.AsText("a value");
    if (argument.type == Type::kDtype) choice.text = to_string(ReadDtype(item));
    if (argument.takes_only_choices) CheckKnown(choice, "value", possible);
    if (choice.text.find('\0') != std::string::npos)
      FailAt(choice.at, {"a value cannot hold a zero byte"});
    if (std::ranges::count(argument.choices, choice.text) > 0) {
      FailAt(choice.at, {"\"", choice.text, "\" is listed twice"});
    }
    argument.choices.push_back(choice.text);
    if (argument.choices.size() > kMostChoices) {
      FailAt(choice.at, {argument.name, " is past the limit of ", kMostChoices, " values"});
    }
  }
  if (argument.choices.empty())
    FailAt(node.at(), {"expected at least one value of ", argument.name});
}

// The values to test, for an argument that is not under `domain`.
void AddUnlisted(const Fields& fields, const std::vector<std::string>& possible,
                 Argument& argument) {
  if (argument.takes_only_choices) {
    argument.choices = possible;
  } else if (argument.type == Type::kDtype) {
    for (const Node& item : fields.List("dtypes")) {
      const std::optional<Dtype> dtype = internal::ParseDtype(item.AsText("a dtype").text);
      if (dtype) AddChoice(std::string(to_string(*dtype)), argument);
    }
  } else {
    for (const std::string_view key : kKeysWithExpressions) {
      if (const Node* node = fields.Find(key)) AddCompared(*node, argument);
    }
    argument.choices_are_guessed = true;
  }
}

void AddDefault(Argument& argument) {
  const std::string text = argument.default_value.value_or("None");
  if (text == "None") return;
  AddChoice(argument.type == Type::kDtype ? text : text.substr(1, text.size() - 2), argument);
}

}  // namespace

void ReadChoices(const Fields& fields, Op& op) {
  const std::vector<Node::Entry> domain =
      fields.Entries("domain", "a map from name to [low, high]");
  for (Argument& argument : op.arguments) {
    if (!IsChoice(argument.type)) continue;
    std::vector<std::string> possible = std::exchange(argument.choices, {});
    if (argument.type == Type::kDtype) possible = internal::NamesOf(internal::kAllDtypes);
    const auto listed = std::ranges::find(domain, argument.name,
                                          [](const Node::Entry& entry) { return entry.key.text; });
    if (listed != domain.end()) {
      if (&argument == op.RowChooser()) {
        FailAt(listed->key.at, {argument.name, " chooses the row, so `dtypes` lists its values"});
      }
      AddListed(listed->value, possible, argument);
    } else {
      AddUnlisted(fields, possible, argument);
      AddDefault(argument);
    }
    if (!argument.choices.empty() && &argument != op.RowChooser()) {
      op.domain[argument.name] = {0, static_cast<double>(argument.choices.size() - 1)};
    }
    // An expression may name these too.
    AddDefault(argument);
    for (const std::string& choice : possible) AddChoice(choice, argument);
  }
}

}  // namespace thaw::spec
