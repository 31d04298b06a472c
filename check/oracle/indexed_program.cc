#include "thaw/check/oracle/indexed_program.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace thaw::check {
namespace {

using spec::Expr;
using enum Primitive;

// A name under `where` or a result, by its place among them all; -1 for any other expression.
int PlaceOfName(const Expr& leaf, const spec::Op& op) {
  if (leaf.operation == spec::Operation::kPart) return leaf.index;
  return leaf.operation == spec::Operation::kResult ? static_cast<int>(op.where.size()) + leaf.index
                                                    : -1;
}

void ListNames(const Expr& expr, const spec::Op& op, std::vector<int>& names) {
  if (const int name = PlaceOfName(expr, op); name >= 0) names.push_back(name);
  for (const Expr& operand : expr.operands) ListNames(operand, op, names);
}

// For each name, the first of those that it uses and is used by; -1 if it does not use itself.
std::vector<int> FindCycles(const spec::Op& op, size_t outputs, bool with_references) {
  const size_t count = op.where.size() + outputs;
  std::vector<std::vector<int>> uses(count);
  for (size_t i = 0; i < op.where.size(); ++i) ListNames(op.where[i].expr, op, uses[i]);
  for (size_t i = 0; with_references && i < std::min(outputs, op.reference.size()); ++i) {
    ListNames(op.reference[i], op, uses[op.where.size() + i]);
  }
  std::vector<std::vector<bool>> reaches(count, std::vector<bool>(count));
  for (size_t from = 0; from < count; ++from) {
    for (std::vector<int> next = uses[from]; !next.empty();) {
      const int name = next.back();
      next.pop_back();
      if (!reaches[from][name]) next.insert(next.end(), uses[name].begin(), uses[name].end());
      reaches[from][name] = true;
    }
  }
  std::vector<int> cycles(count, -1);
  for (size_t name = 0; name < count; ++name) {
    for (size_t other = count; other-- > 0;) {
      if (reaches[name][other] && reaches[other][name]) cycles[name] = static_cast<int>(other);
    }
  }
  return cycles;
}

Variables FirstSlots(size_t count) { return ((Variables{1} << count) - 1) << VariableOf(0); }

}  // namespace

IndexedProgram::IndexedProgram(const Sample& sample, const std::vector<TensorBase>* results)
    : Program(sample, sample.dtype),
      results_(results),
      implied_(ImpliedDims(sample)),
      cycles_(FindCycles(*sample.op, sample.outputs.size(), results == nullptr)) {
  for (size_t i = 0; i < sample.outputs.size(); ++i) {
    const Output& output = sample.outputs[i];
    outputs_.push_back({.name = output.name,
                        .views = View::EachOf(sample, output.name, SizesOf(i), implied_),
                        .is_list = output.argument >= 0 && sample.inputs[output.argument].members,
                        .output = static_cast<int>(i)});
  }
}

bool IndexedProgram::IndexesByResult(Id id) const {
  const Instruction& node = nodes()[id];
  const std::span<const Id> indices =
      node.operation == kRange ? std::span(node.operands.data(), 2) : std::span(access(id).indices);
  return std::ranges::any_of(indices, [&](Id index) { return facts(index).reads_result; });
}

IntArrayRef IndexedProgram::SizesOf(size_t output) const {
  return results_ != nullptr ? (*results_)[output].sizes()
                             : IntArrayRef(sample().outputs[output].sizes);
}

Variables IndexedProgram::KeyOf(size_t output) const {
  const spec::Shape shape = sample().op->ShapeOf(outputs_[output].name).value_or(spec::Shape());
  const auto implied =
      std::ranges::count(shape, spec::Extent::Kind::kEllipsis, &spec::Extent::kind);
  return FirstSlots(shape.size() - implied + (outputs_[output].is_list ? 1 : 0));
}

IndexedProgram::Context IndexedProgram::Keyed(Variables variables) {
  Context context = {.open = variables};
  context.slots.fill(-1);
  ForEachVariable(variables & ~Only(kPointVariable), [&](int variable) {
    context.slots[variable - VariableOf(0)] = Variable(variable);
  });
  return context;
}

Program::Id IndexedProgram::AddReference(size_t output) {
  const Expr leaf = {.operation = spec::Operation::kResult, .index = static_cast<int>(output)};
  const int table = TableOf(leaf);
  if (tables_[table].cycle < 0) return tables_[table].body;
  Access own = {table, {}, (tables_[table].variables & Only(kPointVariable)) != 0};
  ForEachVariable(KeyOf(output), [&](int variable) { own.indices.push_back(Variable(variable)); });
  return Accessed(kCell, std::move(own), nullptr);
}

Program::Id IndexedProgram::AddClause(const Expr& expr, size_t output) {
  return AddWithin(Keyed(KeyOf(output) | Point()), sample().outputs[output].dtype, expr);
}

Program::Id IndexedProgram::AddCondition(const Expr& expr) {
  return AddWithin(Keyed(0), sample().outputs.empty() ? sample().dtype : sample().outputs[0].dtype,
                   expr);
}

Program::Id IndexedProgram::AddWithin(Context context, Dtype dtype, const Expr& expr) {
  const internal::DtypeInfo& outer_format = format();
  std::swap(context_, context);
  set_format(internal::DtypeInfo::Of(dtype));
  const Id id = Add(expr);
  set_format(outer_format);
  std::swap(context_, context);
  has_feedback_ |= context.recurrences > 1;
  return id;
}

Program::Id IndexedProgram::Add(const Expr& expr) {
  switch (expr.operation) {
    case spec::Operation::kIndex:
      if (context_.slots[expr.index] < 0) spec::FailAt(expr.at, {expr.text, " has no value here"});
      return context_.slots[expr.index];
    case spec::Operation::kElement:
    case spec::Operation::kPart:
    case spec::Operation::kResult:
    case spec::Operation::kItem:
      return AddElement(expr, expr);
    case spec::Operation::kSubscript:
      return AddElement(expr.operands[0], expr);
    case spec::Operation::kAnd:
    case spec::Operation::kOr:
    case spec::Operation::kSelect:
      return AddLogic(expr);
    case spec::Operation::kLiteral: {
      const Id id = Leaf(expr);
      if (expr.literal.denominator > 1) {
        fractions_[id] = {Constant(expr.literal.numerator), expr.literal.denominator};
      }
      return id;
    }
    default:
      break;
  }
  if (expr.Is(spec::OperationClass::kRanged)) return AddRange(expr);
  if (expr.Is(spec::OperationClass::kMember)) return AddMember(expr);
  if (expr.Is(spec::OperationClass::kReduction)) {
    spec::FailAt(expr.at, {"beside formulas with indices, say what this ", expr.text,
                           " runs over, as in sum(k < N, x[k])"});
  }
  return Program::Add(expr);
}

// What a constant condition rules out is not compiled, since it may speak of an absent tensor.
Program::Id IndexedProgram::AddLogic(const Expr& expr) {
  const Id condition = Add(expr.operands[0]);
  const auto branch = [&](bool holds) {
    if (expr.operation == spec::Operation::kSelect) return Add(expr.operands[holds ? 1 : 2]);
    if (holds == (expr.operation == spec::Operation::kOr)) return Constant(holds ? 1 : 0);
    const Id second = Add(expr.operands[1]);
    return expr.operands[1].type == spec::ValueType::kTruth ? second : IsFalse(IsFalse(second));
  };
  if (nodes()[condition].operation == kConstant) return branch(nodes()[condition].value != 0);
  const Id first = branch(true);
  return Emit(kSelect, condition, first, branch(false));
}

Program::Id IndexedProgram::AddRange(const Expr& expr) {
  const Id low = Emit(kCeil, Add(expr.operands[1]));
  const Id high = Emit(kCeil, Add(expr.operands[2]));
  const int slot = expr.operands[0].index;
  const Context outer = context_;
  context_.slots[slot] = Variable(VariableOf(slot));
  context_.open |= Only(VariableOf(slot));
  ++context_.ranges;
  const Id body = Add(expr.operands[3]);
  const int recurrences = context_.recurrences;
  context_ = outer;
  // A range reads a cycle many times.
  context_.recurrences = recurrences > outer.recurrences ? 2 : recurrences;
  const Id id = Looped({expr.operation, VariableOf(slot), &expr}, low, high, body);
  const bool repeats = (outer.open & ~facts(id).variables) != 0 && facts(id).variables != 0;
  const bool in_cycle = facts(id).recurs && outer.table >= 0 && tables_[outer.table].cycle >= 0;
  return repeats && !in_cycle ? Hoisted(id) : id;
}

Program::Id IndexedProgram::AddElement(const Expr& object, const Expr& whole) {
  const bool is_item = object.operation == spec::Operation::kItem;
  const Expr& leaf = is_item ? object.operands[0] : object;
  std::vector<Id> indices;
  if (is_item) indices.push_back(Add(object.operands[1]));
  for (size_t i = 1; &whole != &object && i < whole.operands.size(); ++i) {
    indices.push_back(Add(whole.operands[i]));
  }
  const bool is_result = leaf.operation == spec::Operation::kResult;
  if (leaf.operation == spec::Operation::kPart || (is_result && results_ == nullptr)) {
    return AddNamed(leaf, std::move(indices), whole);
  }
  const Value& value = is_result ? Value() : sample().inputs[leaf.index].value;
  if (leaf.operation == spec::Operation::kList && nodes()[indices[0]].operation == kConstant) {
    const Number place = nodes()[indices[0]].value;
    if (nodes()[indices[0]].whole && place >= 0 && place < internal::LengthOf(value)) {
      return Constant(internal::EntryOf(value, static_cast<int64_t>(place)));
    }
  }
  // A Scalar may stand where another overload has a tensor.
  if (leaf.operation == spec::Operation::kElement && !std::isnan(internal::AsNumber(value))) {
    return Constant(internal::AsNumber(value));
  }
  const int from = SourceOf(leaf);
  bool at_point = false;
  for (const View& view : sources_[from].views) {
    at_point |= !view.implied_sizes.empty();
    if (view.sizes.size() + (sources_[from].is_list ? 1 : 0) == indices.size()) continue;
    spec::FailAt(whole.at, {"beside formulas with indices, ", leaf.text,
                            " needs an index for each entry of its shape"});
  }
  return Accessed(kLoad, {from, std::move(indices), at_point}, &whole);
}

int IndexedProgram::SourceOf(const Expr& leaf) {
  if (leaf.operation == spec::Operation::kList) {
    const Value& list = sample().inputs[leaf.index].value;
    std::vector<Number> entries(internal::LengthOf(list));
    for (int64_t i = 0; i < std::ssize(entries); ++i) entries[i] = internal::EntryOf(list, i);
    return SourceOf(leaf.text, entries, {std::ssize(entries)});
  }
  const bool is_result = leaf.operation == spec::Operation::kResult;
  const std::string& name =
      is_result ? outputs_[leaf.index].name : sample().op->arguments[leaf.index].name;
  const auto [place, is_new] = source_places_.try_emplace(is_result ? "after " + name : name,
                                                          static_cast<int>(sources_.size()));
  if (!is_new) return place->second;
  if (is_result) {
    sources_.push_back(outputs_[leaf.index]).tensor = (*results_)[leaf.index];
    return place->second;
  }
  const Input& input = sample().inputs[leaf.index];
  Source& source = sources_.push_back(Source{name});
  source.is_list = input.members.has_value();
  source.argument = leaf.index;
  if (input.tensor() != nullptr) {
    source.tensor = *input.tensor();
    source.views = View::EachOf(sample(), name, source.tensor.sizes(), implied_);
  }
  return place->second;
}

// Numbers that are no tensor of the op's, in row-major order with one or two indices.
int IndexedProgram::SourceOf(const std::string& name, const std::vector<Number>& values,
                             const Dims& sizes) {
  const auto [place, is_new] = source_places_.try_emplace(name, static_cast<int>(sources_.size()));
  if (!is_new) return place->second;
  const bool whole = std::ranges::all_of(values, [](Number x) {
    return x == std::rint(x) && std::fabs(x) < 0x1p63L && (x != 0 || !std::signbit(x));
  });
  const TensorBase tensor =
      TensorBase::empty({std::ssize(values)}, whole ? Dtype::kInt64 : Dtype::kFloat64);
  for (int64_t i = 0; i < std::ssize(values); ++i) SetNumber(tensor, i, values[i]);
  const View view = {.sizes = sizes, .strides = sizes.size() == 1 ? Dims{1} : Dims{sizes[1], 1}};
  sources_.push_back({name, tensor, {view}});
  return place->second;
}

Program::Id IndexedProgram::AddMember(const Expr& member) {
  const Expr& object = member.operands[0];
  const bool is_item = object.operation == spec::Operation::kItem;
  const Expr& leaf = is_item ? object.operands[0] : object;
  const bool is_result = leaf.operation == spec::Operation::kResult;
  const int argument = is_result ? sample().outputs[leaf.index].argument : leaf.index;
  const Input* input = argument < 0 ? nullptr : &sample().inputs[argument];
  if (member.operation == spec::Operation::kLength) return Member(member);
  if (member.operation == spec::Operation::kHasValue) {
    return Constant(input != nullptr && std::holds_alternative<std::monostate>(input->value) ? 0
                                                                                             : 1);
  }
  if (input != nullptr && !is_item && input->tensor() == nullptr) return Member(member);

  // A row for each tensor that the object may be, and for `size` a column for each dimension.
  std::vector<Dims> shapes;
  if (is_item) {
    for (const cases::Member& each : *input->members) shapes.push_back(each.sizes);
  } else if (input != nullptr) {
    shapes.emplace_back(input->tensor()->sizes());
  } else {
    shapes.emplace_back(SizesOf(leaf.index));
  }
  const bool is_size = member.operation == spec::Operation::kSize;
  int64_t columns = is_size ? 0 : 1;
  for (const Dims& sizes : shapes) columns = is_size ? std::max(columns, std::ssize(sizes)) : 1;
  std::vector<Number> values;
  for (const Dims& sizes : shapes) {
    if (!is_size) {
      values.push_back(member.operation == spec::Operation::kNumel ? Product(sizes)
                                                                   : std::ssize(sizes));
    }
    // A negative dimension counts from the end, so the sizes are there twice.
    for (int64_t dim = -columns; is_size && dim < columns; ++dim) {
      const int64_t own = dim < 0 ? dim + std::ssize(sizes) : dim;
      values.push_back(own >= 0 && own < std::ssize(sizes) ? sizes[own] : internal::kNaN);
    }
  }
  const Id row = is_item ? Add(object.operands[1]) : Constant(0);
  const Id column = is_size ? Emit(kAdd, Add(member.operands[1]), Constant(columns)) : Constant(0);
  const Dims sizes = {std::ssize(shapes), is_size ? 2 * columns : 1};
  if (nodes()[column].operation == kConstant && !is_item) {
    const Number place = nodes()[column].value;
    return Constant(place >= 0 && place < sizes[1] ? values[static_cast<size_t>(place)]
                                                   : internal::kNaN);
  }
  const std::string name = internal::Concat({leaf.text, ".", InfoOf(member.operation).name});
  return Accessed(kLoad, {SourceOf(name, values, sizes), {row, column}, false}, &member);
}

int IndexedProgram::TableOf(const Expr& leaf) {
  const spec::Op& op = *sample().op;
  const bool is_part = leaf.operation == spec::Operation::kPart;
  const Dtype dtype = is_part ? format().dtype : sample().outputs[leaf.index].dtype;
  const int name = PlaceOfName(leaf, op);
  const auto [place, is_new] =
      named_tables_.try_emplace({name, dtype}, static_cast<int>(tables_.size()));
  if (!is_new) return place->second;
  if (!is_part && op.reference.empty()) {
    spec::FailAt(leaf.at, {leaf.text, " has no formula under `reference`, so no value here"});
  }
  const Expr& formula = is_part ? op.where[leaf.index].expr : op.reference[leaf.index];
  const Variables key =
      is_part ? FirstSlots(op.where[leaf.index].indices.size()) : KeyOf(leaf.index);
  Table& table = tables_.push_back(
      Table{.name = is_part ? op.where[leaf.index].name : outputs_[leaf.index].name,
            .variables = key,
            .cycle = cycles_[name],
            .output = is_part ? -1 : leaf.index,
            .at = formula.at});
  // A cycle reads its cells before it is known whether they depend on the point.
  if (table.cycle >= 0) table.variables |= Point();
  Context context = Keyed(is_part ? key : key | Point());
  context.table = place->second;
  table.body = AddWithin(context, dtype, formula);
  table.variables |= facts(table.body).variables;
  return place->second;
}

Program::Id IndexedProgram::AddNamed(const Expr& leaf, std::vector<Id> indices, const Expr& whole) {
  const int place = TableOf(leaf);
  Table& table = tables_[place];
  if (std::popcount(table.variables & ~Only(kPointVariable)) != std::ssize(indices)) {
    spec::FailAt(whole.at, {table.name, " needs each of its indices here"});
  }
  const bool in_cycle = context_.table >= 0 && tables_[context_.table].cycle >= 0;
  if (table.cycle >= 0 && in_cycle && tables_[context_.table].cycle == table.cycle) {
    ++context_.recurrences;
    for (int slot = 0; slot < std::ssize(indices); ++slot) {
      if (indices[slot] != Variable(VariableOf(slot))) table.steps |= Only(VariableOf(slot));
    }
  }
  // To work out a light formula again is quicker than to look it up, and takes no memory.
  const auto is_whole = [&](Id index) { return nodes()[index].whole; };
  if (table.cycle < 0 && table.output < 0 && std::ranges::all_of(indices, is_whole)) {
    const Facts body = facts(table.body);
    if (body.variables == 0 || (indices.empty() && body.is_light())) return table.body;
    if (body.is_light()) {
      Context context = {.open = context_.open, .ranges = context_.ranges};
      std::ranges::copy(indices, context.slots.begin());
      return AddWithin(context, format().dtype, sample().op->where[leaf.index].expr);
    }
  }
  const bool at_point = (table.variables & Only(kPointVariable)) != 0;
  return Accessed(kCell, {place, std::move(indices), at_point}, &whole);
}

}  // namespace thaw::check
