#include "thaw/python/extension/elements.h"

#include <charconv>
#include <type_traits>
#include <vector>

#include "thaw/core/text.h"
#include "thaw/python/extension/errors.h"
#include "thaw/python/extension/import.h"
#include "thaw/python/extension/values.h"

namespace nb = nanobind;

namespace thaw::python {
namespace {

constexpr int64_t kMostShown = 1000;
constexpr int64_t kEdge = 3;

// Returns f(the element `offset` elements from the first), with 16-bit floats as float.
template <typename F>
auto VisitElement(const TensorBase& host, int64_t offset, const F& f) {
  return internal::VisitRealDtype(host.dtype(), [&]<typename T>(std::type_identity<T>) {
    using Shown = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
    return f(static_cast<Shown>(host.data_ptr<T>()[offset]));
  });
}

nb::object Nest(const TensorBase& host, int64_t dim, int64_t offset) {
  if (dim == host.dim()) {
    return VisitElement(host, offset, [](auto value) { return nb::cast(value); });
  }
  nb::list items;
  for (int64_t i = 0; i < host.size(dim); ++i) {
    items.append(Nest(host, dim + 1, offset + i * host.stride(dim)));
  }
  return items;
}

// The shortest text that reads back as the same value.
template <typename T>
std::string Spell(T value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "True" : "False";
  } else {
    char digits[32];
    std::string text(digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr);
    if (text == "-nan") return "nan";
    const bool bare = std::is_floating_point_v<T> && text.find_first_of(".en") == std::string::npos;
    return bare ? text + ".0" : text;
  }
}

// `budget` counts down the elements that may still be shown; at high rank even the edges are many.
std::string Show(const Array& array, bool edges_only, size_t indent, int64_t& budget) {
  const TensorBase& tensor = array.tensor;
  if (tensor.dim() == 0) {
    --budget;
    return VisitElement(MoveTo(array, Backend::kCpu).tensor, 0, [](auto x) { return Spell(x); });
  }
  std::vector<std::string> items;
  const int64_t size = tensor.size(0);
  for (int64_t i = 0; i < size; ++i) {
    if (budget <= 0 || (edges_only && i == kEdge && size > 2 * kEdge)) {
      items.emplace_back("...");
      if (budget <= 0) break;
      i = size - kEdge;
    }
    items.push_back(Show({tensor.select(0, i), array.home}, edges_only, indent + 1, budget));
  }
  const std::string separator = tensor.dim() == 1 ? ", " : ",\n" + std::string(indent + 1, ' ');
  return "[" + internal::Join(items, separator) + "]";
}

TensorBase Slice(const TensorBase& tensor, int64_t dim, nb::handle key) {
  const auto [start, stop, step, length] = nb::borrow<nb::slice>(key).compute(tensor.size(dim));
  Dims sizes(tensor.sizes());
  Dims strides(tensor.strides());
  sizes[dim] = static_cast<int64_t>(length);
  if (length > 1) strides[dim] *= step;
  return tensor.as_strided(sizes, strides, start * tensor.stride(dim));
}

TensorBase Select(const TensorBase& tensor, int64_t dim, nb::handle key) {
  if (PyBool_Check(key.ptr()) || PyIndex_Check(key.ptr()) == 0) {
    Raise(PyExc_TypeError, {"an index must be an int, a slice, None or ..., got ", TypeName(key)});
  }
  const int64_t index = PyNumber_AsSsize_t(key.ptr(), PyExc_IndexError);
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  if (index < -tensor.size(dim) || index >= tensor.size(dim)) {
    Raise(PyExc_IndexError, {"index ", index, " is out of range for size ", tensor.size(dim)});
  }
  return tensor.select(dim, index);
}

}  // namespace

nb::object ToList(const Array& array) { return Nest(MoveTo(array, Backend::kCpu).tensor, 0, 0); }

nb::object ToItem(const Array& array) {
  THAW_CHECK(array.tensor.numel() == 1, "item: the tensor must have one element, got shape ",
             array.tensor.sizes());
  return Nest(MoveTo(array, Backend::kCpu).tensor, array.tensor.dim(), 0);
}

std::string Repr(const Array& array) {
  const TensorBase& tensor = array.tensor;
  const bool large = tensor.numel() > kMostShown;
  std::string text = "thaw.Tensor(";
  int64_t budget = kMostShown;
  text += tensor.numel() == 0
              ? "[]"
              : Show(large ? array : MoveTo(array, Backend::kCpu), large, text.size(), budget);
  if (large || tensor.numel() == 0) {
    text += internal::Concat({", shape=", nb::repr(ToTuple(tensor.sizes())).c_str()});
  }
  text += internal::Concat({", dtype=", tensor.dtype()});
  if (tensor.is_cuda()) text += internal::Concat({", device=", tensor.device()});
  return text + ")";
}

Array Index(const Array& array, nb::handle key) {
  const nb::tuple keys =
      nb::isinstance<nb::tuple>(key) ? nb::borrow<nb::tuple>(key) : nb::make_tuple(key);
  TensorBase view = array.tensor;
  int64_t unindexed = view.dim();
  for (const nb::handle item : keys) unindexed -= item.is_none() || item.is(Py_Ellipsis) ? 0 : 1;
  if (unindexed < 0) Raise(PyExc_IndexError, {"too many indices for shape ", view.sizes()});
  int64_t dim = 0;
  for (const nb::handle item : keys) {
    if (item.is(Py_Ellipsis)) {
      dim += std::exchange(unindexed, 0);
    } else if (item.is_none()) {
      view = view.unsqueeze(dim++);
    } else if (PySlice_Check(item.ptr())) {
      view = Slice(view, dim++, item);
    } else {
      view = Select(view, dim, item);
    }
  }
  return {view, array.home};
}

void Assign(nb::pointer_and_handle<Array> self, nb::handle key, nb::handle value) {
  const Array target = Index(*self.p, key);
  const std::optional<Array> source = Import(value, Hold::kCall, "__setitem__");
  if (!source) Raise(PyExc_TypeError, {"only an array can be assigned, got ", TypeName(value)});
  const Dtype dtype = target.tensor.dtype();
  THAW_CHECK(!internal::IsIntegral(dtype) || source->tensor.dtype() == dtype,
             "__setitem__: a tensor of ", dtype, " may not hold every ", source->tensor.dtype(),
             "; convert the array first");
  Fill(target, *source);
  NoteWrite(self.h, target);
}

}  // namespace thaw::python
