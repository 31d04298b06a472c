#include "thaw/python/extension/ops.h"

#include <algorithm>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/core/text.h"
#include "thaw/dispatch/boxed.h"
#include "thaw/dispatch/python.h"
#include "thaw/python/extension/call_memory.h"
#include "thaw/python/extension/errors.h"
#include "thaw/python/extension/import.h"
#include "thaw/python/extension/pytorch.h"
#include "thaw/python/extension/values.h"

namespace nb = nanobind;

namespace thaw::python {
namespace {

using internal::Form;

// One call: its arguments as the dispatcher takes them, and the objects that its arrays came from.
class Invocation {
 public:
  Invocation(const char* name, const Function& function, size_t count)
      : name_(name), function_(function) {
    positional_.reserve(count);
    arrays_.reserve(count);
    objects_.reserve(count);
  }

  void Add(nb::handle object) {
    positional_.push_back(Convert(object, overload(), positional_.size()));
  }

  // The left side of an operator whose own class has declined. Python comes here for `left += t`
  // too, and would then rebind the name and leave the array as it was.
  void AddLeftOperand(nb::handle left) {
    Add(left);
    if (std::holds_alternative<TensorBase>(positional_.back()) &&
        nb::hasattr(left.type(), "__iadd__")) {
      Raise(PyExc_TypeError,
            {"a ", TypeName(left), " has no operators for a thaw.Tensor; call thaw.", name_,
             " or thaw.", name_, "_"});
    }
  }

  void Add(std::string_view keyword, nb::handle object) {
    if (keyword == "out" &&
        (nb::isinstance<nb::tuple>(object) || nb::isinstance<nb::list>(object))) {
      for (const nb::handle item : object) AddOut(item);
    } else if (keyword == "out") {
      AddOut(object);
    } else {
      const std::string_view name = InSchema(keyword);
      const internal::Overload& owner = OverloadWith(name);
      const auto parameters = owner.op->parameters;
      const auto found = std::ranges::find(parameters, name, &internal::Parameter::name);
      keywords_.push_back({name, Convert(object, owner, found - parameters.begin())});
    }
  }

  nb::object Finish() {
    if (has_torch_) CheckNotTraced(name_);
    try {
      nb::object result = Call();
      NoteWrites();
      return result;
    } catch (const internal::SignatureError&) {
      throw;
    } catch (const Error&) {
      NoteWrites();  // A kernel that fails may have written some elements.
      throw;
    }
  }

 private:
  struct Given {
    nb::object object;
    bool written = false;
    std::optional<Dims> sizes;  // Of an `out` whose object would not follow if the op resized it.
  };

  // The overloads of a name agree in their form, and in what they write.
  const internal::Overload& overload() const { return function_.internal_overloads()[0]; }

  // The first that has an argument of this name, if any has.
  const internal::Overload& OverloadWith(std::string_view name) const {
    for (const internal::Overload& each : function_.internal_overloads()) {
      if (std::ranges::count(each.op->parameters, name, &internal::Parameter::name) > 0)
        return each;
    }
    return overload();
  }

  // Whether the op writes its argument number `index`.
  bool IsWritten(size_t index) const {
    const auto parameters = overload().op->parameters;
    const Form form = overload().form;
    return (index == 0 && (form == Form::kInplace || form == Form::kInplaceMethod)) ||
           (index < parameters.size() && parameters[index].mutated);
  }

  void NoteWrites() const {
    for (size_t i = 0; i < objects_.size(); ++i) {
      if (objects_[i].written) NoteWrite(objects_[i].object, arrays_[i]);
    }
  }

  bool Writes() const { return std::ranges::any_of(objects_, &Given::written); }

  // Most calls that are given somewhere to write make no tensor for the caller.
  Results NewResults() const { return has_torch_ && !Writes() ? Results::kTorch : Results::kThaw; }

  nb::object Call() {
    const internal::FreshResults fresh(!Writes());
    if (const std::optional<Form> form = PlainForm()) return CallPlain(*form);
    const Home home =
        Run(arrays_, [this] { results_ = function_(positional_, keywords_); }, NewResults());
    if (results_.size() == 1) return Wrap(results_[0], home);
    nb::list all;
    for (TensorBase& result : results_) all.append(Wrap(result, home));
    return Named(all);
  }

  // A tuple, whose members also have the names that the schema gives them.
  nb::object Named(const nb::list& all) const {
    for (const internal::Overload& each : function_.internal_overloads()) {
      if (each.op->results.size() != all.size()) continue;
      static PyObject* cached = nullptr;  // The GIL guards it. A static's own lock could deadlock.
      if (cached == nullptr)
        cached = nb::object(nb::module_::import_("thaw._results").attr("named")).release().ptr();
      const nb::handle named(cached);
      return named(
          internal::Join(std::vector<std::string>(each.op->results.begin(), each.op->results.end()))
              .c_str(),
          all);
    }
    return nb::tuple(all);
  }

  // The form to call if there is nothing to match: an op of tensors alone, given in order and
  // perhaps followed by `out`. Most small calls are such, and matching is a third of their time.
  std::optional<Form> PlainForm() const {
    const std::span<const internal::Overload> overloads = function_.internal_overloads();
    const internal::OpTable& op = *overloads[0].op;
    const auto is_plain = [](const internal::Parameter& parameter) {
      return parameter.type == internal::Type::kTensor && !parameter.keyword_only &&
             !parameter.is_list;
    };
    if (overloads.size() != 1 || op.results.size() != 1 ||
        positional_.size() != op.parameters.size() ||
        arrays_.size() != positional_.size() + keywords_.size() ||
        !std::ranges::all_of(op.parameters, is_plain)) {
      return std::nullopt;
    }
    Form form = overloads[0].form;
    if (!keywords_.empty()) {
      if (form != Form::kFunction || keywords_.size() > 1 || keywords_[0].name != "out") {
        return std::nullopt;
      }
      form = Form::kOut;
    }
    return op.forms[static_cast<int>(form)] != nullptr ? std::optional(form) : std::nullopt;
  }

  nb::object CallPlain(Form form) {
    TensorBase result = form == Form::kOut ? arrays_.back().tensor : TensorBase();
    const auto call = [&] { internal::CallBoxed(*overload().op, form, positional_, {&result, 1}); };
    const Home home = Run(arrays_, std::cref(call), NewResults());
    return Wrap(result, home);
  }

  // Python says `x` for `self`, and `from_` for `from`.
  std::string_view InSchema(std::string_view keyword) const {
    const std::span<const internal::Parameter> parameters = overload().op->parameters;
    const auto has = [&](std::string_view name) {
      return std::ranges::count(parameters, name, &internal::Parameter::name) > 0;
    };
    if (has(keyword)) return keyword;
    if (keyword == "x" && has("self")) return "self";
    const std::string_view stem = keyword.substr(0, keyword.size() - 1);
    return keyword.ends_with('_') && has(stem) ? stem : keyword;
  }

  // For that overload's argument number `index`.
  Value Convert(nb::handle object, const internal::Overload& owner, size_t index) {
    const auto parameters = owner.op->parameters;
    if (index >= parameters.size() || object.is_none()) return ConvertAny(object, IsWritten(index));
    if (!parameters[index].is_list || !IsList(object)) {
      std::optional<Value> value = ToValueOf(parameters[index].type, object, name_);
      return value ? *std::move(value) : ConvertAny(object, IsWritten(index));
    }
    TensorList tensors;
    for (const nb::handle item : object) {
      const Value member = ConvertAny(item, IsWritten(index));
      if (!std::holds_alternative<TensorBase>(member)) {
        Raise(PyExc_TypeError,
              {name_, ": ", parameters[index].name, " may hold only arrays, got ", TypeName(item)});
      }
      tensors.push_back(std::get<TensorBase>(member));
    }
    return tensors;
  }

  Value ConvertAny(nb::handle object, bool written) {
    if (IsBuiltinValue(object)) return ToValue(object, name_);
    std::optional<Array> array = Import(object, Hold::kCall, name_);
    if (!array) return ToValue(object, name_);
    has_torch_ |= IsTorchTensor(object);
    objects_.push_back({nb::borrow(object), written, std::nullopt});
    return arrays_.emplace_back(std::move(*array)).tensor;
  }

  void AddOut(nb::handle object) {
    Value value = ConvertAny(object, /*written=*/true);
    auto* tensor = std::get_if<TensorBase>(&value);
    if (tensor != nullptr && tensor->numel() == 0) {
      const auto is_this_out = [&](const Given& given) {
        return given.sizes && given.object.is(object);
      };
      THAW_CHECK(std::ranges::none_of(objects_, is_this_out), name_,
                 ": one array is given twice as out");
      // The op resizes a view of its own, which no other thread can be looking at.
      *tensor = arrays_.back().tensor = tensor->as_strided(tensor->sizes(), tensor->strides());
    }
    // An op that decides a size resizes even one that is not empty.
    if (tensor != nullptr && (tensor->numel() == 0 || !nb::isinstance<Array>(object)))
      objects_.back().sizes = Dims(tensor->sizes());
    keywords_.push_back({"out", std::move(value)});
  }

  // The caller's own object where the op returned an argument, and otherwise a new tensor.
  nb::object Wrap(TensorBase& result, const Home& home) const {
    for (size_t i = arrays_.size(); i-- > 0;) {
      if (!result.is_same(arrays_[i].tensor)) continue;
      const auto& [object, written, sizes] = objects_[i];
      if (sizes && result.sizes() != *sizes) Resize(object, *sizes, {result, home});
      return object;
    }
    Array array{std::move(result), home};
    return has_torch_ ? ToTorch(array, name_) : nb::cast(std::move(array), nb::rv_policy::move);
  }

  // Another library's array can only be grown by that library, and then filled.
  void Resize(nb::handle out, IntArrayRef sizes, Array result) const {
    if (nb::isinstance<Array>(out)) {
      *nb::inst_ptr<Array>(out) = result;
      return;
    }
    if (std::ranges::count(sizes, 0) == 0) {
      THAW_CHECK(nb::hasattr(out, "resize_"), name_, ": out has the sizes ", sizes,
                 " and the result ", result.tensor.sizes(), ", but a ", TypeName(out),
                 " can be resized only if it is empty");
      result = Copy(result, result.tensor.device());  // It may be in the memory of `out`.
    }
    const nb::tuple shape = ToTuple(result.tensor.sizes());
    try {
      if (nb::hasattr(out, "resize_")) {
        out.attr("resize_")(shape);
      } else {
        // Views of an empty array reach no memory, so it does not matter who holds one.
        out.attr("resize")(shape, nb::arg("refcheck") = false);
      }
    } catch (nb::python_error& error) {
      nb::raise_from(error, ErrorClass(), "%s: out is a %s that cannot be resized to %s", name_,
                     TypeName(out).c_str(), to_string(result.tensor.sizes()).c_str());
    }
    Fill(Import(out, Hold::kCall, name_).value(), result);
  }

  const char* name_;
  const Function& function_;
  bool has_torch_ = false;  // Whether an argument is a PyTorch tensor.
  std::byte room_[2048];    // For the lists of any usual call.
  std::pmr::monotonic_buffer_resource memory_{room_, sizeof(room_)};
  std::pmr::vector<Array> arrays_{&memory_};
  std::pmr::vector<Given> objects_{&memory_};  // One for each of `arrays_`.
  std::pmr::vector<Value> positional_{&memory_};
  std::pmr::vector<Keyword> keywords_{&memory_};
  std::vector<TensorBase> results_;
};

}  // namespace

PyObject* NamedOp::Call(Receiver receiver, PyObject* self, PyObject* const* arguments,
                        Py_ssize_t count, PyObject* keywords) noexcept try {
  if (function_ == nullptr) function_ = new Function(OpLibrary(), name_);
  const Py_ssize_t named = keywords == nullptr ? 0 : PyTuple_Size(keywords);
  Invocation invocation(name_, *function_, count + named + 1);
  if (receiver == Receiver::kFirst || receiver == Receiver::kSwapped) invocation.Add(self);
  for (Py_ssize_t i = 0; i < count; ++i) {
    if (receiver == Receiver::kSecond || receiver == Receiver::kSwapped) {
      invocation.AddLeftOperand(arguments[i]);
    } else {
      invocation.Add(arguments[i]);
    }
  }
  if (receiver == Receiver::kSecond) invocation.Add(self);
  for (Py_ssize_t i = 0; i < named; ++i) {
    Py_ssize_t length = 0;
    const char* keyword = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(keywords, i), &length);
    if (keyword == nullptr) return nullptr;
    invocation.Add(std::string_view(keyword, length), arguments[count + i]);
  }
  return invocation.Finish().release().ptr();
} catch (...) {
  SetErrorFromException();
  return nullptr;
}

}  // namespace thaw::python
