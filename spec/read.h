// The steps from YAML to the model. Each fills in its part of an Op, in the order given here.

#ifndef THAW_SPEC_READ_H_
#define THAW_SPEC_READ_H_

#include <map>
#include <string>
#include <vector>

#include "thaw/core/text.h"
#include "thaw/spec/model.h"
#include "thaw/spec/schema.h"
#include "thaw/spec/yaml.h"

namespace thaw::spec {

// `type_names`: what ${NAME} stands for in a binding, by dtype.
using TypeNames = std::map<std::string, std::map<Dtype, std::string>>;

// func, doc, variants, operator.
void ReadSignature(const Fields& fields, Op& op);
// kind, types, promotion, shapes, axis, accepts, requires, hints.
void ReadChecks(const Fields& fields, Op& op);
// dtypes, dispatch, cases.
void ReadRows(const Fields& fields, const TypeNames& type_names, Op& op);
// domain, sizes, where, reference, ensures, divergences, contract, legacy_contract.
void ReadTruth(const Fields& fields, const TypeNames& type_names, Op& op);
// export.
void ReadExports(const Fields& fields, const TypeNames& type_names, Op& op);
// structure.
void ReadStructure(const Fields& fields, Op& op);
// Checks the expressions in each row that has complex numbers. It comes last.
void ReadComplex(Op& op);

// Until this, which comes after all those, a row's candidates are the last of its sides.
void SeparateCandidates(Op& op);

// Parts of those steps, each for the key of its name.
void ReadAxis(const Node& node, Op& op);
void ReadAccepts(const Fields& fields, Op& op);
void ReadPromotion(const Fields& fields, Op& op);
void ReadDomain(const Fields& fields, Op& op);
void ReadTypical(const Fields& fields, Op& op);
void ReadSizes(const Fields& fields, Op& op);
void ReadInvariants(const Fields& fields, Op& op);

// Fills in each ${NAME} of `code`.
void Substitute(Text& code, const TypeNames& type_names, const Op& op, Dtype dtype);

// A binding for each of the op's dtypes, or a map of them by dtype.
std::map<Dtype, Binding> ReadBindings(const Node& node, const TypeNames& type_names, const Op& op);

// The most entries of a list of numbers that are declared or drawn, and the most tensors of a list
// that are drawn: each has guard pages of its own, and a process has some 65,000 mappings.
inline constexpr int64_t kLongestList = 1024;

Argument ReadArgument(const SchemaItem& item);

// What a string in quotes stands for, in which a backslash may come before a quote or a backslash.
std::optional<std::string> Unquoted(std::string_view text);

// Parts of ReadChecks. This one fills in Argument::choices, and their entries of Op::domain.
void ReadChoices(const Fields& fields, Op& op);
// A key of `shapes`, less the index that it may give a list, as in `xs[t]`.
Text TakeListIndex(const Text& key, Op& op);
// Once the shapes are read, and before their symbols are: gives each list its shape and its index.
void FinishLists(Op& op);
// Reads an entry of `domain` if it is the length of a list, and returns whether it is.
bool ReadLengths(const Text& key, const Node& range, Op& op);

// A call, or a map of `call` and its options.
Binding ReadBinding(const Node& node, const Op& op);

// A map of `python` and its options.
Binding ReadPythonBinding(const Node& node);
void CheckPythonCanRun(const Binding& binding, Backend backend, const Op& op);
// For the bindings under a key that takes only C++.
void RefusePython(const std::map<Dtype, Binding>& bindings, std::string_view key);

void CheckCandidateName(const Text& name);

// Compiler or linker flags.
std::vector<std::string> ReadFlags(const Fields& fields, std::string_view key);

Dtype ReadDtype(const Node& node);
std::vector<Dtype> ReadDtypes(const Node& node);

// One of `values`, by its name. `what` is "backend", for example.
template <typename T, size_t N>
T ReadName(const Node& node, std::string_view what, const T (&values)[N]) {
  const Text name = node.AsText(internal::Concat({"a ", what}));
  const std::optional<T> value = internal::ParseName(name.text, values);
  if (!value) {
    FailAt(name.at, {"unknown ", what, " \"", name.text, "\"",
                     internal::Suggest(name.text, internal::NamesOf(values))});
  }
  return *value;
}

// Throws unless `name` is one of `known`.
void CheckKnown(const Text& name, std::string_view what, const std::vector<std::string>& known);

}  // namespace thaw::spec

#endif  // THAW_SPEC_READ_H_
