#include <nanobind/stl/string.h>

#include "thaw/core/cpu.h"
#include "thaw/core/generator.h"
#include "thaw/core/text.h"
#include "thaw/python/extension/bind.h"
#include "thaw/python/extension/keeper.h"
#include "thaw/python/extension/streams.h"
#include "thaw/python/extension/values.h"

namespace nb = nanobind;
using namespace nb::literals;  // NOLINT(google-build-using-namespace)

namespace thaw::python {
namespace {

using Unlocked = nb::call_guard<nb::gil_scoped_release>;

// A negative seed wraps, as in PyTorch.
uint64_t ToSeed(nb::handle object) {
  const nb::object seed = nb::steal(PyNumber_Index(object.ptr()));
  if (!seed.is_valid()) throw nb::python_error();
  THAW_CHECK(seed >= nb::int_(INT64_MIN) && seed <= nb::int_(UINT64_MAX),
             "a seed must fit in 64 bits");
  return PyLong_AsUnsignedLongLongMask(seed.ptr());
}

// A long call on another thread may hold the generator.
void Reseed(const Generator& generator, nb::handle object) {
  const uint64_t seed = ToSeed(object);
  const nb::gil_scoped_release unlocked;
  generator.manual_seed(seed);
}

void BindGenerators(nb::module_& module) {
  nb::class_<Generator>(module, "Generator", nb::is_final(),
                        "A source of random numbers for any device, which threads may share.")
      .def(
          "__init__", [](Generator* self, nb::handle seed) { new (self) Generator(ToSeed(seed)); },
          "seed"_a = 0)
      .def(
          "manual_seed",
          [](nb::pointer_and_handle<Generator> self, nb::handle seed) {
            Reseed(*self.p, seed);
            return nb::borrow(self.h);
          },
          "seed"_a, "Restarts the generator as if just made with `seed`, and returns it.")
      .def_prop_ro("seed", &Generator::seed, Unlocked(), "The last seed.")
      .def_prop_rw("offset", &Generator::offset, &Generator::set_offset, Unlocked(),
                   "How much of the counter-based stream has been used.")
      .def("__repr__", [](const Generator& generator) {
        return internal::Concat(
            {"thaw.Generator(seed=", generator.seed(), ", offset=", generator.offset(), ")"});
      });
  module.def(
      "default_generator", [] { return default_generator(); },
      "The generator of calls that name none.");
  module.def(
      "manual_seed", [](nb::handle seed) { Reseed(default_generator(), seed); }, "seed"_a,
      "Reseeds the default generator.");
}

void SetIsaCeiling(const std::string& name) {
  constexpr Isa kAll[] = {Isa::kBaseline, Isa::kAvx2, Isa::kAvx512};
  const std::optional<Isa> isa = internal::ParseName(name, kAll);
  THAW_CHECK(isa.has_value(), "set_isa_ceiling: unknown instruction set \"", name, "\"",
             internal::Suggest(name, internal::NamesOf(kAll)));
  set_isa_ceiling(*isa);
}

void BindCpu(nb::module_& module) {
  module.def("get_num_threads", num_threads, "The most threads that one call uses.");
  module.def("set_num_threads", set_num_threads, "count"_a,
             "Sets the most threads that one call uses, in place of THAW_NUM_THREADS.");
  module.def("empty_cache", thaw::empty_cache, Unlocked(),
             "Gives back the memory of freed CPU tensors, which is otherwise kept for new ones.");
  module.def(
      "supported_isa", [] { return NameOf(supported_isa()); },
      "The best instruction set that this processor has.");
  module.def(
      "current_isa", [] { return NameOf(current_isa()); }, "The instruction set that kernels use.");
  module.def("set_isa_ceiling", SetIsaCeiling, "isa"_a,
             "Caps it at 'avx512', 'avx2' or 'baseline', in place of THAW_ISA.");
}

void BindCuda(nb::module_& module) {
  module.def("_cuda_device_count", cuda::device_count, Unlocked());
  module.def("_cuda_empty_cache", [] {
    FreeWhatWasSetAside();
    const nb::gil_scoped_release unlocked;
    cuda::empty_cache();
  });
  module.def("_cuda_synchronize", WaitForDevice, Unlocked());
}

}  // namespace

void BindSettings(nb::module_& module) {
  BindGenerators(module);
  BindCpu(module);
  BindCuda(module);
}

}  // namespace thaw::python
