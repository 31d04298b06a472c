// What a set of declaration files says, checked and with every default filled in. The emitters and
// the engine read this, and never the YAML. docs/declarations.md describes the keys.

#ifndef THAW_SPEC_MODEL_H_
#define THAW_SPEC_MODEL_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "thaw/core/device.h"
#include "thaw/core/dtype.h"
#include "thaw/core/side.h"
#include "thaw/dispatch/order.h"
#include "thaw/dispatch/shapes.h"
#include "thaw/dispatch/structure.h"
#include "thaw/spec/expr.h"
#include "thaw/spec/source.h"

namespace thaw::spec {

using internal::Form;
using internal::Promotion;
using internal::Type;

// How results are shaped, unless `shapes` says.
enum class Kind : uint8_t {
  kElementwise,  // The inputs are broadcast together, and the results have that shape.
  kReduction,    // Likewise, less the argument `dim` (all, if none or empty) unless `keepdim`.
  kRandom,       // As elementwise; the reference is a distribution.
  kCustom,       // By `shapes`; a result that is not listed there is 0-dim.
};

std::string_view to_string(Kind kind);

// One entry of a list under `shapes`.
struct Extent {
  using Kind = internal::ShapeEntry::Kind;

  // As the solver takes it. The entry refers to this extent's text.
  internal::ShapeEntry entry() const { return {kind, variable, source.text, on_axis, by_member}; }
  bool is_variadic() const { return entry().is_variadic(); }

  Kind kind = Kind::kSymbol;
  int variable = 0;        // Its text's place in Op::shape_variables.
  Text source;             // As it was written, but that `...D` is "D".
  Expr expr;               // For kExpr.
  bool by_member = false;  // `N[t]` in the shape of a Tensor[], whose `source` is "N".
  bool on_axis = false;    // It is written last, and stands where `axis` says.
};
using Shape = std::vector<Extent>;

std::vector<internal::ShapeEntry> EntriesOf(const Shape& shape);

// How a symbol that stands alone in no shape follows from one size of an argument, which is linear
// in it.
struct Inference {
  int symbol;
  int argument;
  int entry;                 // Of its shape.
  std::optional<Expr> when;  // Absent for always.
  // That size, where the symbol is 0 and where it is 1.
  Expr at_zero;
  Expr at_one;
};

// What a caller may pass for a tensor, besides one of its declared shape and dtype. The front turns
// it into such a one, so that no kernel and no formula need know.
enum class Leniency : uint8_t {
  kBroadcast,    // One that broadcasts to the shape.
  kLarger,       // One of which the shape is a corner.
  kScalar,       // A 0-dim one, for a vector of one element.
  kConvertible,  // A narrower integer dtype than `types` gives; in a list, a mixture of dtypes.
  kEmpty,        // In a list, vectors with no elements, which are left out.
};
inline constexpr Leniency kAllLeniencies[] = {Leniency::kBroadcast, Leniency::kLarger,
                                              Leniency::kScalar, Leniency::kConvertible,
                                              Leniency::kEmpty};

std::string_view to_string(Leniency leniency);

struct Argument {
  // Whether it is a `Tensor` or a `Tensor(a!)`, with no `?` or `[]`.
  bool is_one_tensor() const { return type == Type::kTensor && !optional && !is_list; }

  std::string name;
  Type type = Type::kTensor;
  bool optional = false;
  bool mutated = false;  // Tensor(a!).
  bool keyword_only = false;
  std::optional<std::string> default_value;  // As internal::ParseDefault takes it.
  std::optional<Dtype> dtype;                // From `types`; otherwise the row's.
  std::optional<Shape> shape;                // Of each member, for a Tensor[], which has one.
  internal::Structure structure = {};
  std::set<Leniency> accepts = {};

  bool is_list = false;         // Tensor[]. The type is kTensor; see cases::Member.
  std::string list_index = {};  // The `t` of `xs[t]`. Lists that share it are equally long.
  int64_t fixed_length = 0;     // The 2 of `int[2]`; 0 if the length is free.
  // The lengths to test, of any kind of list, if `domain` has "NAME.size".
  std::optional<std::pair<int64_t, int64_t>> lengths = std::nullopt;
  // The values of a `str` or a `ScalarType`. A case and an expression have the place of one in this
  // list, as an integer, and Op::domain has the range of those that are tested.
  std::vector<std::string> choices = {};
  bool takes_only_choices = false;   // The front refuses any other, as for a Layout.
  bool choices_are_guessed = false;  // No `domain` lists them, so they are those that are named.
};

// A new tensor that the op returns. An unnamed one is called "out".
struct Result {
  Dtype DtypeIn(Dtype row) const;

  std::string name;
  std::optional<Dtype> dtype;           // From `types`, for every row.
  std::map<Dtype, Dtype> dtype_by_row;  // From `types`, for some rows.
  // From `types`: the ScalarType argument that decides the dtype, unless it is None.
  std::optional<int> dtype_argument = std::nullopt;
  // kBool, kInt or kFloat for a number, which is a 0-dim tensor everywhere but in the typed API.
  Type type = Type::kTensor;
  std::optional<Shape> shape;
  // Whether its shape lacks the op's axis, which the argument `keepdim` puts back with size 1.
  bool may_keep_axis = false;
};

// A size that the kernel decides. It is the first entry of one or more results' shapes, where it is
// an expression that gives the capacity.
struct DecidedSize {
  std::string name;
  Expr capacity;
  std::optional<Expr> reference = {};  // Its true value. It is indexed, and has no key.
};

struct Requirement {
  Text source;
  Expr condition;
  std::string message;
};

// A closed range of values to test.
struct Range {
  double low;
  double high;
};

// The ends of a `domain` that depend on the call, as in [0, V - 1]. The front can compute them.
struct ComputedEnds {
  std::optional<Expr> low = {};
  std::optional<Expr> high = {};
};

// A name under `where`.
struct Part {
  std::string name;
  std::vector<std::string> indices;  // Of its key. They have no bounds: any whole numbers will do.
  Expr expr;
  bool recurs = false;  // Whether it uses its own elements.
};

// A floating-point format that a kernel may compute in, which need not be a dtype.
struct Precision {
  friend bool operator==(const Precision&, const Precision&) = default;

  int digits;
  Dtype range;  // Whose exponents it has.
};

// What `auto` takes a kernel to compute a result in: the narrower of its dtype and the row's, but
// no less than float32.
Precision WorkingPrecision(Dtype row, Dtype result);

struct Contract {
  enum class Kind : uint8_t {
    kExact,
    kUlp,
    kTolerance,
    kNoWorseThanLegacy,
    kDistribution,
    kAny,
    kAuto,
    kLikeLegacy
  };

  Kind kind = Kind::kExact;
  Expr ulp;                   // For kUlp.
  std::optional<Expr> scale;  // For kUlp.
  double rtol = 0;            // For kTolerance.
  double atol = 0;
  std::optional<Precision> accumulate = {};  // For kAuto.
  std::optional<Precision> operands = {};
};

// What the bits of a side's results must not depend on.
struct Invariants {
  bool empty() const { return !layout && !threads && !isa && !position && sizes.empty(); }
  std::vector<std::string> Names() const;  // As they are written.

  bool layout = false;
  bool threads = false;
  bool isa = false;
  bool position = false;
  std::vector<std::string> sizes = {};  // Shape symbols.
};

struct LayoutNeeds {
  int64_t align = 0;  // Bytes that the data must be aligned to.
  int64_t pad = 0;    // The kernel may touch elements up to the next multiple of this many.
  internal::Order order = internal::Order::kRow;
  bool negative_step = false;
};

// Tensors that a kernel takes interleaved, as an array of C structs with a field for each.
struct Packing {
  struct Field {
    std::string tensor;
    int rank = 0;  // How many of the tensor's last dimensions lie within one struct.
  };

  std::string name;
  std::vector<Field> fields;
};

// Scratch memory that a kernel is given.
struct Workspace {
  std::string name;
  Text size;                 // In elements of `type`, or without one in bytes.
  std::optional<Text> type;  // From `int[N]`.
};

// A kernel that is called by C++ statements.
struct CppSource {
  // Every piece of code below that is present, starting with the call.
  std::vector<const Text*> parts() const;

  Text call;
  std::optional<Text> ok;
  std::vector<Workspace> workspaces;
  std::optional<Text> setup;
  std::optional<Text> teardown;
  std::vector<std::string> cflags;
  std::optional<Text> library;
};

// A kernel that is a Python function.
struct PythonSource {
  Text target;         // "kernels.py:softmax", or with a module's name in place of the file's.
  std::string arrays;  // "numpy", "torch" or "jax".
  bool contiguous = false;
};

// How to call one kernel, for one dtype.
struct Binding {
  // That of a Python function has no code.
  const CppSource& cpp() const;
  const PythonSource* python() const { return std::get_if<PythonSource>(&source); }
  // The call or the function, as it is written.
  const Text& text() const { return python() != nullptr ? python()->target : cpp().call; }

  std::variant<CppSource, PythonSource> source;
  std::map<std::string, LayoutNeeds> layout;  // By tensor.
  std::vector<std::string> clobbers;          // Inputs that the kernel may destroy.
  std::vector<Packing> packed;
  // If the call is made once for each element, the tensors that are walked together.
  std::vector<std::string> by_element;
  std::vector<std::string> variables;  // Those that thaw makes for the call to fill in: `&info`.
  bool alias = false;
  bool converts = false;     // Whether it takes each tensor as a thaw::Promoted.
  bool takes_words = false;  // Whether the kernel is given the generator's random words, as `rng`.
  // If `ctx` is kept for later calls: the shape symbols and scalar arguments that they must share.
  std::optional<std::vector<std::string>> keep = {};
  std::string chunks = {};  // The size along which a call may be cut into pieces, if any.
};

// An entry of `ensures`: a condition, or a call that returns a bool.
struct Postcondition {
  Text source;
  std::string message;
  // It is indexed, has no key, and must hold at every point of the implied dimensions.
  std::optional<Expr> condition = {};
  std::map<Dtype, Binding> call = {};  // By the row's dtype.
};

// The dimension of a shape that is the symbol `name`, counted from the end if it follows `...`.
std::optional<int> DimensionOf(const Shape& shape, std::string_view name);

// One side of a row. Its role says which contracts and divergences it has, and whether a pass
// speaks for it.
struct Implementation {
  bool is_candidate() const { return name != to_string(role); }

  std::string name;  // As routes and reports have it.
  Side role{};
  Binding binding;
};

// An op on one backend for one dtype. It has at least one side.
struct Row {
  // The first side in that role, and its binding; null if there is none.
  const Implementation* side(Side role) const;
  const Binding* binding(Side role) const { return has(role) ? &side(role)->binding : nullptr; }
  bool has(Side role) const { return side(role) != nullptr; }

  // The sides, and then the candidates.
  std::vector<const Implementation*> kernels() const;
  // In one of Op::candidate_rows, the name of its candidate; otherwise empty.
  std::string candidate() const;

  const std::vector<Contract>& contracts(Side side) const {
    return side == Side::kLegacy ? legacy_contracts : native_contracts;
  }

  // Whether any output of native has such a contract.
  bool has_contract(Contract::Kind kind) const;

  // Whether what native may do depends on what legacy has done in the same case.
  bool follows_legacy() const {
    return has_contract(Contract::Kind::kNoWorseThanLegacy) ||
           has_contract(Contract::Kind::kLikeLegacy);
  }

  // Whether that side's contract for the output is `any`.
  bool allows_any(Side side, size_t output) const {
    return contracts(side)[output].kind == Contract::Kind::kAny;
  }

  Backend backend{};
  Dtype dtype{};
  std::vector<Implementation> sides;       // Legacy comes first.
  std::vector<Implementation> candidates;  // Further kernels in native's role.
  Side route{};
  // One for each of Op::outputs().
  std::vector<Contract> legacy_contracts;
  std::vector<Contract> native_contracts;
};

struct Divergence {
  bool Covers(const Row& row) const;

  Side side{};
  std::string reason;
  std::vector<Backend> backends;  // Empty for all.
  std::vector<Dtype> dtypes;      // Empty for all.
  std::optional<Expr> when;
  std::optional<Expr> reference;
  std::vector<std::string> faults;  // Kinds of finding that it excuses, besides the usual ones.
  Location at;
};

// Whether the row is covered, and has the side that diverges.
inline bool Covers(const Divergence& divergence, const Row& row) {
  return row.has(divergence.side) && divergence.Covers(row);
}

// A C function that calls the op on one CPU row.
struct Export {
  // The parameter that gives the length of tensors that have no shape of their own.
  static constexpr std::string_view kNumel = "numel";

  bool Takes(std::string_view parameter) const;

  std::string symbol;
  // The prototype, on either side of the symbol.
  Text result_type;
  Text parameter_list;
  std::vector<std::string> parameters;
  std::string returned;  // The result or the decided size that it returns, if any.
  // What it returns if that is neither, and after an error.
  std::optional<Text> success;
  std::optional<Text> failure;
  Dtype dtype{};
};

struct Op {
  bool has(Form form) const;
  bool has_reference() const { return !reference.empty() || reference_call; }

  // What a check has a verdict for: each row, and after it one for each of its candidates. Those
  // stand in for a row that has no native side.
  std::vector<const Row*> CheckedRows() const;

  // Whether an entry of `ensures` is a call.
  bool calls_condition() const;

  // Null if there is no such argument.
  const Argument* FindArgument(std::string_view argument) const;

  // The names of the tensors that a call writes: the results, then the mutated arguments.
  std::vector<std::string> outputs() const;

  // Those, then the names of the tensors that it only reads.
  std::vector<std::string> tensors() const;

  // What is declared of the one of those that has this name.
  const std::optional<Shape>& ShapeOf(std::string_view tensor) const;
  Dtype DtypeOf(std::string_view tensor, Dtype row) const;

  const Invariants& invariants(Side side) const {
    return side == Side::kLegacy ? legacy_invariants : native_invariants;
  }

  // Whether `axis` applies to the tensor, whose shape and indices are then written as if that
  // dimension were its last. All such tensors have one rank.
  bool HasAxis(std::string_view tensor) const;

  // The place in `decided` of the size that is the first of that tensor; negative if none is.
  int DecidedSizeOf(std::string_view tensor) const;
  // The place of the first result that has that one of those sizes.
  size_t FirstResultOf(size_t size) const;

  // Whether a Scalar is rounded to the row's dtype even if that is a half. It is where the op
  // promotes and its result has another dtype, as a comparison's has.
  bool RoundsScalars() const { return promotion != Promotion::kNone && results[0].dtype; }

  // The ScalarType argument that chooses the row, in an op with no tensor that could; or null.
  const Argument* RowChooser() const;

  // The row of a call that has nothing to choose one by: see internal::UsualRow.
  const Row& UsualRow() const { return internal::UsualRow(rows); }

  // The arguments and shape symbols, as expressions see them.
  Scope scope() const;
  // `leaf`, which stands for an element of that tensor, with what the op says of those.
  Scope::Name NameOfTensor(const std::string& tensor, Expr leaf) const;

  // The entries of the tensor's shape that take an index, or nothing if no indexed formula can use
  // it.
  std::optional<std::vector<std::string>> IndexedAxes(const std::string& tensor) const;

  std::string name;       // "var"
  std::string full_name;  // "var.dim"
  Text schema;
  std::string doc;
  std::vector<Argument> arguments;
  std::vector<Result> results;
  std::vector<std::string> returned;  // Mutated arguments that it returns, if it has no results.
  std::vector<Form> forms;            // The in-place forms write the result to the first argument.
  std::string operator_symbol;        // Empty for none.

  // An overload with no kernels of its own: `var(self, dim, unbiased ? 1 : 0, keepdim)`.
  // Nothing below applies to one.
  std::optional<Text> forward;

  Kind kind{};
  Promotion promotion = Promotion::kNone;
  std::optional<Expr> floating_if;  // Where a promotion that is otherwise common is floating.
  std::vector<Row> rows;            // By backend, then dtype.
  // For each candidate, a copy of its row in which it has native's place.
  std::vector<Row> candidate_rows;
  std::map<Dtype, std::string> hints;
  std::vector<std::string> symbols;  // Those that the arguments' shapes set, in order of first use.
  // Those that differ between the members of a list. In a call, each has its greatest value.
  std::set<std::string> member_symbols = {};
  // The text of every extent of the shapes, each once: those symbols, and then the others.
  std::vector<std::string> shape_variables;
  // In an expression these are symbols, numbered on from those above. The front cannot know them.
  std::vector<DecidedSize> decided;
  std::vector<std::string> scratch;     // Outputs whose contents mean nothing, before or after.
  std::map<std::string, Expr> written;  // Outputs that mean something only if a condition holds.
  // In the order in which to make them: those of a symbol are together, and use no later one.
  std::vector<Inference> inferences;
  std::vector<Requirement> requirements;
  std::optional<int> axis;  // The place of the int argument that `axis` names.

  // Keyed by an argument's name, "NAME.numel" or a shape symbol.
  std::map<std::string, Range> domain;
  // By the same keys. Where an end is computed, `domain` has an infinite one.
  std::map<std::string, ComputedEnds> computed_ends;
  // By tensor: the range of real programs' values. An op that has any gets a short plan of such.
  std::map<std::string, Range> typical;
  // Shapes that are always checked and timed: values for some shape symbols and int arguments.
  std::vector<std::map<std::string, int64_t>> sizes;
  // Named parts of the expressions below; each may use the ones before it, and itself.
  std::vector<Part> where;
  // The mathematics: an expression for each of outputs(), or a binding over contiguous float64
  // copies, or neither.
  std::vector<Expr> reference;
  // For each of outputs(), the indices that its key there names, if any.
  std::vector<std::vector<std::string>> reference_indices;
  // The outputs that need no formula and have none. A 0 holds their place in `reference`.
  std::vector<std::string> without_reference;
  std::optional<Binding> reference_call;
  std::vector<Postcondition> ensures;
  Invariants legacy_invariants;
  Invariants native_invariants;
  // A binding that rewrites the values of each case, for inputs that a domain cannot describe.
  std::map<Dtype, Binding> cases;
  std::vector<Divergence> divergences;
  std::vector<Export> exports;
  // Whether some tensor or expression is complex in some row. See spec/complex.h.
  bool has_complex = false;
};

// Paths are as written: relative to the file, or left for the compiler to find.
struct FileDecl {
  // Of every side, reference and `cases`.
  std::vector<const Binding*> bindings() const;

  // Where it is, as an absolute path.
  std::string Folder() const;

  // What to give dlopen for a binding's `library`: a path if it is beside the file or in a -L
  // folder of its `link`.
  std::string LibraryPath(const Text& library) const;

  std::string path;
  std::vector<Text> includes;
  std::vector<Text> c_includes;
  std::vector<Text> include_dirs;
  std::vector<Text> sources;
  std::vector<std::string> cflags;
  std::vector<std::string> link;
  std::vector<Op> ops;
};

// The files of one namespace.
struct Declarations {
  // Every op of every file, in order.
  std::vector<const Op*> ops() const;

  // Those of every file.
  std::vector<const PythonSource*> python_sources() const;
  // Whether there is anything for a compiler to do.
  bool has_cpp() const;

  std::string name_space;
  std::vector<FileDecl> files;
};

// Throws DeclarationError, with a line for each op that has a mistake.
Declarations ParseDeclarations(const std::vector<SourceFile>& files);

}  // namespace thaw::spec

#endif  // THAW_SPEC_MODEL_H_
