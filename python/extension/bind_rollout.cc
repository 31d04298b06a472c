#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <memory>

#include "thaw/core/text.h"
#include "thaw/dispatch/routes.h"
#include "thaw/python/extension/bind.h"
#include "thaw/python/extension/errors.h"
#include "thaw/python/extension/values.h"

namespace nb = nanobind;
using namespace nb::literals;  // NOLINT(google-build-using-namespace)

namespace thaw::python {
namespace {

// The thread owns its guards, so that none is destroyed by a garbage collection on another.
thread_local std::map<uint64_t, RouteGuard> guards;

uint64_t EnterRoute(const std::string& rules) {
  static uint64_t last = 0;  // The GIL guards it.
  return guards.try_emplace(++last, rules).first->first;
}

void LeaveRoute(uint64_t token) {
  THAW_CHECK(guards.erase(token) == 1, "route: a block must end on the thread that it began on");
}

// "" for None.
std::string ToPath(nb::handle object) {
  if (object.is_none()) return "";
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(object.ptr(), static_cast<void*>(&encoded)) == 0) {
    throw nb::python_error();
  }
  return nb::steal<nb::bytes>(encoded).c_str();
}

// None for "".
nb::object FromPath(const std::string& path) {
  return path.empty() ? nb::none() : nb::steal(PyUnicode_DecodeFSDefault(path.c_str()));
}

// A Python callable that any thread may call, copy or drop.
class Callback {
 public:
  explicit Callback(nb::handle callable) : callable_(callable.inc_ref().ptr(), Drop) {}

  nb::handle callable() const { return callable_.get(); }

  void operator()(const Mismatch& mismatch) const {
    const nb::gil_scoped_acquire locked;
    try {
      callable()(Mismatch(mismatch));
    } catch (nb::python_error& error) {
      error.discard_as_unraisable(callable());
    }
  }

 private:
  static void Drop(PyObject* callable) {
    if (!nb::is_alive()) return;
    const nb::gil_scoped_acquire locked;
    Py_DECREF(callable);
  }

  std::shared_ptr<PyObject> callable_;
};

nb::dict GetShadowOptions() {
  const ShadowOptions options = shadow_options();
  const auto* callback = options.on_mismatch.target<Callback>();
  nb::dict values;
  values["on_mismatch"] = callback != nullptr ? nb::borrow(callback->callable()) : nb::none();
  values["directory"] = FromPath(options.directory);
  values["max_disk_bytes"] = options.max_disk_bytes;
  values["max_memory_bytes"] = options.max_memory_bytes;
  values["drop_on_mismatch"] = options.drop_on_mismatch;
  return values;
}

void SetShadowOptions(const nb::kwargs& changes) {
  const nb::dict values = GetShadowOptions();
  for (const auto [key, value] : changes) {
    if (!values.contains(key)) {
      const std::string name = nb::str(key).c_str();
      Raise(PyExc_TypeError,
            {"set_shadow_options: unknown option \"", name, "\"",
             internal::Suggest(name, nb::cast<std::vector<std::string>>(values.keys()))});
    }
    values[key] = value;
  }
  const auto read = [&](const char* key, const char* what, auto& field) {
    if (!nb::try_cast(values[key], field)) {
      Raise(PyExc_TypeError,
            {"set_shadow_options: ", key, " must be ", what, ", got ", TypeName(values[key])});
    }
  };
  ShadowOptions options;
  std::optional<nb::callable> callable;
  read("on_mismatch", "a callable or None", callable);
  if (callable) options.on_mismatch = Callback(*callable);
  options.directory = ToPath(values["directory"]);
  read("max_disk_bytes", "an int", options.max_disk_bytes);
  read("max_memory_bytes", "an int", options.max_memory_bytes);
  read("drop_on_mismatch", "a bool", options.drop_on_mismatch);
  set_shadow_options(std::move(options));
}

// "thaw.Mismatch(op='thaw/log2', ...)", from the properties of the object's class.
std::string ReprOfRecord(nb::handle record) {
  std::vector<std::string> fields;
  for (const nb::handle key : record.type().attr("__dict__")) {
    const std::string name = nb::str(key).c_str();
    if (!name.starts_with('_')) fields.push_back(name + "=" + nb::repr(record.attr(key)).c_str());
  }
  return TypeName(record) + "(" + internal::Join(fields) + ")";
}

// A read-only class that is about one op, backend and dtype.
template <typename Record>
nb::class_<Record> BindRecord(nb::module_& module, const char* name, const char* doc) {
  return nb::class_<Record>(module, name, nb::is_final(), doc)
      .def_ro("op", &Record::op)
      .def_prop_ro("backend", [](const Record& record) { return NameOf(record.backend); })
      .def_prop_ro("dtype", [](const Record& record) { return NameOf(record.dtype); })
      .def("__repr__", ReprOfRecord);
}

void BindRoutes(nb::module_& module) {
  module.def("_enter_route", EnterRoute);
  module.def("_leave_route", LeaveRoute);
  module.def(
      "set_routes", [](const std::string& rules) { set_routes(rules); }, "rules"_a,
      "Routes every thread's calls by `rules`, written as in THAW_ROUTES; '' clears them.");
  module.def(
      "load_routes", [](nb::handle path) { load_routes(ToPath(path)); }, "path"_a.none(),
      "Reads a routes file, in place of the last one or of THAW_ROUTES_FILE; None leaves none.");
  module.def("reload_routes", reload_routes, "Reads that file again.");
}

void BindExplain(nb::module_& module) {
  BindRecord<Explanation>(module, "Explanation", "Which kernel a call takes, and why.")
      .def_prop_ro("side", [](const Explanation& e) { return NameOf(e.side); })
      .def_prop_ro("candidate",
                   [](const Explanation& e) {
                     return e.candidate.empty() ? std::nullopt : std::optional(e.candidate);
                   })
      .def_ro("route", &Explanation::route)
      .def_ro("rule", &Explanation::rule)
      .def_ro("origin", &Explanation::origin)
      .def_ro("reason", &Explanation::reason)
      .def_prop_ro("isa", [](const Explanation& e) { return NameOf(e.isa); })
      .def_ro("isa_origin", &Explanation::isa_origin)
      .def("__str__", NameOf<Explanation>);
  module.def(
      "explain",
      [](const std::string& op, nb::handle device, nb::handle dtype, std::optional<int64_t> numel) {
        return explain(op, ToDevice(device, "explain").backend, ToDtype(dtype, "explain"),
                       numel.value_or(INT64_MAX));
      },
      "op"_a, "backend"_a = "cpu", "dtype"_a = "float32", "numel"_a = nb::none(),
      "Explains this thread's calls of `op` on `numel` elements, or on very many.");
}

void BindCounters(nb::module_& module) {
  BindRecord<CallCounts>(module, "CallCounts", "The calls of one op, backend and dtype.")
      .def_ro("legacy", &CallCounts::legacy)
      .def_ro("native", &CallCounts::native)
      .def_ro("candidates", &CallCounts::candidates)
      .def_ro("compared", &CallCounts::compared)
      .def_ro("skipped", &CallCounts::skipped)
      .def_ro("mismatches", &CallCounts::mismatches)
      .def_ro("outside_domain", &CallCounts::outside_domain);
  module.def("set_call_counting", set_call_counting, "on"_a, "Starts or stops counting calls.");
  module.def("call_counts", call_counts, "A row for each op, backend and dtype with a count.");
  module.def("reset_call_counts", reset_call_counts, "Sets every count to 0.");
  module.def("set_shape_counting", set_shape_counting, "on"_a,
             "Starts or stops counting the calls of each shape.");
  module.def(
      "save_shapes", [](nb::handle path) { save_shapes(ToPath(path)); }, "path"_a,
      "Moves those counts into a file for --shapes, adding to any that it has.");
}

void BindShadow(nb::module_& module) {
  BindRecord<Mismatch>(module, "Mismatch", "A shadowed call in which native failed or differed.")
      .def_ro("message", &Mismatch::message)
      .def_prop_ro("case_path", [](const Mismatch& m) { return FromPath(m.case_path); })
      .def("__str__", [](const Mismatch& m) { return m.message; });
  module.def("shadow_options", GetShadowOptions,
             "The keywords of set_shadow_options, as they are.");
  module.def("set_shadow_options", SetShadowOptions,
             "Changes those given of on_mismatch, directory, max_disk_bytes, max_memory_bytes and "
             "drop_on_mismatch.");
}

}  // namespace

void BindRollout(nb::module_& module) {
  BindRoutes(module);
  BindExplain(module);
  BindCounters(module);
  BindShadow(module);
}

}  // namespace thaw::python
