// YAML or JSON as the readers want it: every node knows its place, and a wrong kind of node, a
// duplicate key or an unknown one is a located mistake.

#ifndef THAW_SPEC_YAML_H_
#define THAW_SPEC_YAML_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "thaw/core/mistakes.h"
#include "thaw/core/yaml/tree.h"
#include "thaw/spec/source.h"

namespace thaw::spec {

using Mistakes = internal::MistakesOf<DeclarationError>;

class Node {
 public:
  struct Entry;

  // One of thaw's own files, whose `format` may be at most `format`. Reading goes on after a
  // duplicate or an unknown key, which is added to `mistakes`; that must outlive the nodes.
  static Node Parse(const SourceFile& file, int format, Mistakes& mistakes);

  // Another tool's file, in which a repeated key replaces the earlier one.
  static Node ParseForeign(const SourceFile& file);

  // A node for text that is part of another, such as a key that lists several dtypes.
  static Node Of(const Text& text);

  const Location& at() const { return at_; }
  bool is_null() const;
  bool is_map() const;
  bool is_sequence() const;
  bool is_number() const;

  // The number of items in a sequence.
  size_t size() const;

  // Whether it is a map with this key.
  bool has(std::string_view key) const;

  // In these, `what` says what was expected: "a schema".
  Text AsText(std::string_view what) const;
  Text AsLongText(std::string_view what) const;  // Only the file limits its length.
  // As AsText, for C++ or an expression. It explains the ways in which YAML mangles unquoted code.
  Text AsCode(std::string_view what) const;
  // Throws if it is the start of some code that YAML has split at a comma.
  void RefuseIfCutOff() const;
  bool AsBool() const;
  double AsNumber() const;
  int64_t AsInteger(int64_t least, int64_t most) const;
  // A sequence, a comma-separated string, or any other node as a list of one.
  std::vector<Node> AsList() const;
  std::vector<Entry> AsEntries(std::string_view what) const;

 private:
  friend class Fields;

  Node(std::shared_ptr<const yaml::Item> yaml, Location at, Mistakes* mistakes);

  Node Child(const yaml::Item& child) const;
  [[noreturn]] void Expected(std::string_view what) const;

  std::shared_ptr<const yaml::Item> yaml_;  // It keeps its whole tree alive.
  Location at_;
  Mistakes* mistakes_;  // If null, they are thrown at once.
};

struct Node::Entry {
  Text key;
  Node value;
};

// A map with a fixed set of keys.
class Fields {
 public:
  Fields(const Node& node, std::string_view what, const std::vector<std::string>& keys);

  // Null if the key is absent.
  const Node* Find(std::string_view key) const;
  const Node& Require(std::string_view key) const;
  // The key's list, which is empty if the key is absent.
  std::vector<Node> List(std::string_view key) const;
  // The key's entries, of which there are none if the key is absent.
  std::vector<Node::Entry> Entries(std::string_view key, std::string_view what) const;

  const std::vector<Node::Entry>& entries() const { return entries_; }

  // Whether `step` succeeds. If not, its mistake is kept with the file's others, and reading goes
  // on.
  template <typename Step>
  bool Try(const Step& step) const {
    if (mistakes_ != nullptr) return mistakes_->Try(step);
    step();
    return true;
  }

 private:
  Mistakes* mistakes_;
  Location at_;
  std::string what_;
  std::vector<Node::Entry> entries_;
};

// What `read` makes of the root of one of thaw's own files. Throws every mistake that was met.
template <typename Read>
auto ReadYaml(const SourceFile& file, int format, const Read& read) {
  Mistakes mistakes;
  std::optional<std::invoke_result_t<Read, Node>> result;
  mistakes.Try([&] { result = read(Node::Parse(file, format, mistakes)); });
  mistakes.ThrowIfAny();
  return std::move(*result);
}

}  // namespace thaw::spec

#endif  // THAW_SPEC_YAML_H_
