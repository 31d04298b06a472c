// What may not change from an overload to its successor.

#include <algorithm>

#include "thaw/core/text.h"
#include "thaw/spec/compat/breaks.h"

namespace thaw::schemas {
namespace {

using spec::SchemaItem;
using SchemaItems = std::vector<const SchemaItem*>;

std::string WithoutSpaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

// SymInt is how PyTorch came to write int; callers pass the same.
std::string TypeOf(const SchemaItem& item) {
  const bool symbolic = item.base == "SymInt" || item.base == "SymBool" || item.base == "SymFloat";
  return WithoutSpaces((symbolic ? internal::Lower(item.base.substr(3)) : item.base) + item.suffix);
}

// 1 is 1.0, [0,1] is [0, 1], and 'a' is "a".
bool SameValue(const std::string& a, const std::string& b) {
  const auto number = internal::ParseNumber<long double>(a);  // It holds every int64.
  const auto spelling = [](const std::string& text) {
    const bool quoted = text.size() > 1 && text.find_first_of("'\"") == 0;
    return quoted ? "'" + text.substr(1, text.size() - 2) : WithoutSpaces(text);
  };
  return spelling(a) == spelling(b) || (number && number == internal::ParseNumber<long double>(b));
}

// The `out` arguments, or the others. Each list can grow at its own end.
SchemaItems Arguments(const Entry& entry, bool outs) {
  const std::vector<SchemaItem>& all = entry.schema.arguments;
  size_t first_out = all.size();
  while (entry.outs_first && first_out > 0 && all[first_out - 1].keyword_only &&
         all[first_out - 1].annotation.ends_with('!')) {
    --first_out;
  }
  SchemaItems items;
  for (size_t i = 0; i < all.size(); ++i) {
    if ((i >= first_out) == outs) items.push_back(&all[i]);
  }
  return items;
}

SchemaItems Results(const Entry& entry) {
  SchemaItems items;
  for (const SchemaItem& item : entry.schema.returns) {
    if (item.base != "void") items.push_back(&item);
  }
  return items;
}

std::map<std::string, size_t> Places(const SchemaItems& items) {
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < items.size(); ++i) places.emplace(items[i]->name, i);
  return places;
}

std::string NameList(const SchemaItems& items) {
  std::vector<std::string> names;
  for (const SchemaItem* item : items) names.push_back(item->name);
  return "(" + internal::Join(names) + ")";
}

// Null unless `item` is one of the entry's new results.
const spec::Result* ResultOf(const Entry& entry, const SchemaItem& item) {
  for (size_t i = 0; i < entry.op->results.size(); ++i) {
    if (&entry.schema.returns[i] == &item) return &entry.op->results[i];
  }
  return nullptr;
}

// What dtype an argument or a result has in a call of the dtype `row`, or else in any call.
std::optional<Dtype> DtypeOf(const Entry& entry, const SchemaItem& item, std::optional<Dtype> row) {
  if (const spec::Result* result = ResultOf(entry, item)) {
    return row ? result->DtypeIn(*row) : result->dtype;
  }
  const spec::Argument* argument = entry.op->FindArgument(item.name);
  return argument != nullptr && argument->dtype ? argument->dtype : row;
}

// The ScalarType argument that decides a result's dtype; empty if none does.
std::string DeciderOf(const Entry& entry, const SchemaItem& item) {
  const spec::Result* result = ResultOf(entry, item);
  if (result == nullptr || !result->dtype_argument) return "";
  return entry.op->arguments[*result->dtype_argument].name;
}

bool HasDtypesByRow(const spec::Op& op) {
  return std::ranges::any_of(
      op.results, [](const spec::Result& result) { return !result.dtype_by_row.empty(); });
}

class BreakFinder {
 public:
  BreakFinder(const Entry& before, const Entry& after) : before_(before), after_(after) {}

  std::vector<Break> Run() && {
    for (const bool outs : {false, true}) {
      CompareArguments(Arguments(before_, outs), Arguments(after_, outs));
    }
    CompareResults(Results(before_), Results(after_));
    for (const std::string& form : before_.forms) {
      if (!after_.forms.contains(form)) Add("form_removed", {"the ", form, " form was removed"});
    }
    if (before_.op != nullptr) ComparePromotion(before_.op->promotion, after_.op->promotion);
    if (before_.op != nullptr) CompareAxis(*before_.op, *after_.op);
    if (before_.op != nullptr) CompareWaysIn(*before_.op, *after_.op);
    if (!after_.composite) CompareBackends();
    return std::move(breaks_);
  }

 private:
  void Add(const char* kind, std::initializer_list<internal::Piece> message) {
    breaks_.push_back({before_.schema.full_name(), kind, internal::Concat(message),
                       to_string(before_.schema), to_string(after_.schema), after_.at});
  }

  void CompareArguments(const SchemaItems& before, const SchemaItems& after) {
    const std::map<std::string, size_t> old_places = Places(before);
    const std::map<std::string, size_t> new_places = Places(after);
    std::vector<size_t> kept;  // The new place of each old argument that is still there.
    for (size_t i = 0; i < before.size(); ++i) {
      const std::string& name = before[i]->name;
      if (i < after.size() && after[i]->name == name) {
        kept.push_back(i);
      } else if (new_places.contains(name)) {
        kept.push_back(new_places.at(name));
      } else if (i < after.size() && !old_places.contains(after[i]->name)) {
        Add("argument_renamed", {"the argument ", name, " was renamed ", after[i]->name});
        kept.push_back(i);
      } else {
        Add("argument_removed", {"the argument ", name, " was removed"});
        continue;
      }
      CompareArgument(*before[i], *after[kept.back()]);
    }
    // Any new argument has to come after all of the old.
    if (!std::ranges::is_sorted(kept) || (!kept.empty() && kept.back() >= kept.size())) {
      Add("arguments_reordered", {"the arguments ", NameList(before), " became ", NameList(after)});
    }
    const std::set<size_t> old(kept.begin(), kept.end());
    for (size_t i = 0; i < after.size(); ++i) {
      if (old.contains(i) || after[i]->default_value) continue;
      Add("argument_added", {"the argument ", after[i]->name, " was added without a default"});
    }
  }

  void CompareArgument(const SchemaItem& before, const SchemaItem& after) {
    const std::string what = "the argument " + before.name;
    // One that becomes optional still takes all that it took.
    CompareType("argument_retyped", what, before, after, TypeOf(before) + "?" == TypeOf(after));
    if (after.keyword_only && !before.keyword_only) {
      Add("argument_keyword_only", {what, " became keyword-only"});
    }
    if (!before.default_value) return;
    if (!after.default_value) {
      Add("default_changed", {what, " lost its default, ", *before.default_value});
    } else if (!SameValue(*before.default_value, *after.default_value)) {
      Add("default_changed", {"the default of ", before.name, " went from ", *before.default_value,
                              " to ", *after.default_value});
    }
  }

  // What it accepts, and its C functions.
  void CompareWaysIn(const spec::Op& before, const spec::Op& after) {
    if (after.forward) return;
    for (const spec::Argument& argument : before.arguments) {
      const spec::Argument* now = after.FindArgument(argument.name);
      for (const spec::Leniency leniency : argument.accepts) {
        if (now == nullptr || now->accepts.contains(leniency)) continue;
        Add("accepts_less",
            {"the argument ", argument.name, " no longer accepts `", leniency, "`"});
      }
    }
    for (const spec::Export& function : before.exports) {
      const auto now = std::ranges::find(after.exports, function.symbol, &spec::Export::symbol);
      if (now == after.exports.end()) {
        Add("export_removed", {"the C function ", function.symbol, " was removed"});
      } else if (Prototype(*now) != Prototype(function)) {
        Add("export_changed", {"the prototype of the C function ", function.symbol, " changed"});
      }
    }
  }

  static std::string Prototype(const spec::Export& function) {
    std::string text = function.result_type.text + function.parameter_list.text;
    std::erase(text, ' ');
    return text;
  }

  // An op that gains promotion takes all that it took.
  void ComparePromotion(spec::Promotion before, spec::Promotion after) {
    if (before == spec::Promotion::kNone || before == after) return;
    Add("promotion_changed", {"its promotion went from ", before, " to ", after});
  }

  // It says which dimension each entry of a shape is, and so which calls are valid.
  void CompareAxis(const spec::Op& before, const spec::Op& after) {
    if (before.axis == after.axis || before.shape_variables.empty() ||
        after.shape_variables.empty()) {
      return;
    }
    const auto show = [](const spec::Op& op) {
      return op.axis ? op.arguments[*op.axis].name : "none";
    };
    if (show(before) != show(after)) {
      Add("axis_changed", {"its axis went from ", show(before), " to ", show(after)});
    }
  }

  void CompareDtypes(const char* kind, const std::string& what, const SchemaItem& before,
                     const SchemaItem& after) {
    if (const std::string decider = DeciderOf(before_, before);
        !decider.empty() && decider != DeciderOf(after_, after)) {
      return Add(kind, {what, " no longer has the dtype that ", decider, " names"});
    }
    Names rows = {""};
    if (HasDtypesByRow(*before_.op) || HasDtypesByRow(*after_.op)) {
      rows.clear();
      for (const auto& [backend, dtypes] : before_.backends) {
        rows.insert(dtypes.begin(), dtypes.end());
      }
    }
    const auto show = [](std::optional<Dtype> dtype) {
      return dtype ? to_string(*dtype) : "the call's dtype";
    };
    for (const std::string& row : rows) {
      const std::optional<Dtype> was = DtypeOf(before_, before, internal::ParseDtype(row));
      const std::optional<Dtype> is = DtypeOf(after_, after, internal::ParseDtype(row));
      if (was == is) continue;
      return Add(kind, {what, " went from ", show(was), " to ", show(is),
                        row.empty() ? "" : " for ", row});
    }
  }

  void CompareType(const char* kind, const std::string& what, const SchemaItem& before,
                   const SchemaItem& after, bool widened) {
    if (!widened && TypeOf(before) != TypeOf(after)) {
      Add(kind,
          {what, " went from ", before.base, before.suffix, " to ", after.base, after.suffix});
    } else if (before_.op != nullptr && before.base == "Tensor") {
      CompareDtypes(kind, what, before, after);
    }
    if (WithoutSpaces(before.annotation) != WithoutSpaces(after.annotation)) {
      const auto show = [](const std::string& set) {
        return set.empty() ? "none" : "(" + set + ")";
      };
      Add("alias_changed", {"the alias annotation of ", what, " went from ",
                            show(before.annotation), " to ", show(after.annotation)});
    }
  }

  void CompareResults(const SchemaItems& before, const SchemaItems& after) {
    if (before.size() != after.size()) {
      Add("result_changed",
          {"the number of results went from ", before.size(), " to ", after.size()});
      return;
    }
    for (size_t i = 0; i < before.size(); ++i) {
      const std::string what =
          before.size() == 1 ? "the result" : "result " + std::to_string(i + 1);
      CompareType("result_changed", what, *before[i], *after[i], /*widened=*/false);
      if (!before[i]->name.empty() && before[i]->name != after[i]->name) {
        Add("result_changed", {what, " is no longer called ", before[i]->name});
      }
    }
  }

  void CompareBackends() {
    std::map<std::string, Names> backends = before_.backends;
    if (before_.composite) backends.insert({{"CPU", {}}, {"CUDA", {}}});
    for (const auto& [backend, dtypes] : backends) {
      const auto kept = after_.backends.find(backend);
      if (kept == after_.backends.end()) {
        Add("backend_removed", {"the ", backend, " backend was removed"});
        continue;
      }
      std::vector<std::string> lost;
      std::ranges::set_difference(dtypes, kept->second, std::back_inserter(lost));
      if (!lost.empty()) Add("dtype_removed", {backend, " no longer takes ", internal::Join(lost)});
    }
  }

  const Entry& before_;
  const Entry& after_;
  std::vector<Break> breaks_;
};

}  // namespace

std::vector<Break> CompareEntries(const Entry& before, const Entry& after) {
  return BreakFinder(before, after).Run();
}

}  // namespace thaw::schemas
