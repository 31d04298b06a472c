// Calls, and what they take: values, generators and the stream.

#include <algorithm>
#include <memory>
#include <optional>

#include "thaw/c_api/status.h"
#include "thaw/core/dlpack.h"
#include "thaw/core/text.h"
#include "thaw/dispatch/call.h"

// NOLINTBEGIN(readability-identifier-naming): C's names.
struct thaw_generator : thaw::Generator {};
struct thaw_function : thaw::Function {};
// NOLINTEND(readability-identifier-naming)

namespace thaw::c_api {
namespace {

// Until the thread chooses one, a StreamGuard of a C++ caller further up holds.
constinit thread_local std::optional<cuda::Stream> chosen_stream;

cuda::Stream CurrentStream() { return chosen_stream.value_or(cuda::current_stream()); }

TensorBase Borrow(const DLManagedTensorVersioned& managed) {
  // Under another major version, nothing past the version may be read.
  THAW_CHECK(managed.version.major == DLPACK_MAJOR_VERSION, "expected DLPack ",
             DLPACK_MAJOR_VERSION, ".x, got ", managed.version.major, ".", managed.version.minor);
  DLManagedTensorVersioned borrowed = managed;
  borrowed.deleter = nullptr;
  return from_dlpack(&borrowed);
}

template <typename T>
std::span<T> ListOf(T* data, size_t size, std::string_view name) {
  return {size == 0 ? data : NotNull(data, name), size};
}

TensorBase ToTensor(const thaw_value& value) {
  if (value.kind == THAW_KIND_TENSOR) return from_dlpack(*NotNull(value.as.tensor, "a tensor"));
  if (value.kind != THAW_KIND_MANAGED_TENSOR) {
    throw internal::SignatureError(
        internal::Concat({"a list of tensors holds a thaw_value of kind ", value.kind}));
  }
  return Borrow(*NotNull(value.as.managed_tensor, "a tensor"));
}

TensorList ToTensors(std::span<const thaw_value> members) {
  TensorList list(members.size());
  std::ranges::transform(members, list.begin(), ToTensor);
  return list;
}

Dtype ToDtype(const char* name) {
  const std::optional<Dtype> dtype = internal::ParseDtype(NotNull(name, "a dtype"));
  THAW_CHECK(dtype, "unknown dtype \"", name, "\"",
             internal::Suggest(name, internal::NamesOf(internal::kAllDtypes)));
  return *dtype;
}

Device ToDevice(DLDevice device) {
  if (device.device_type == kDLCPU) return Backend::kCpu;
  THAW_CHECK(device.device_type == kDLCUDA, "expected the device kDLCPU or kDLCUDA, got type ",
             static_cast<int>(device.device_type));
  return {Backend::kCuda, device.device_id};
}

Value ToValue(const thaw_value& value) {
  switch (value.kind) {
    case THAW_KIND_NONE:
      return {};
    case THAW_KIND_TENSOR:
    case THAW_KIND_MANAGED_TENSOR:
      return ToTensor(value);
    case THAW_KIND_TENSORS:
      return ToTensors(ListOf(value.as.tensors.data, value.as.tensors.size, "a list of tensors"));
    case THAW_KIND_BOOL:
      return value.as.integer != 0;
    case THAW_KIND_INT:
      return value.as.integer;
    case THAW_KIND_FLOAT:
      return value.as.real;
    case THAW_KIND_INTS:
      return Dims(ListOf(value.as.ints.data, value.as.ints.size, "a list of ints"));
    case THAW_KIND_FLOATS: {
      const std::span reals =
          ListOf(value.as.floats.data, value.as.floats.size, "a list of floats");
      return std::vector<double>(reals.begin(), reals.end());
    }
    case THAW_KIND_STRING:
      return std::string(NotNull(value.as.text, "a string"));
    case THAW_KIND_DTYPE:
      return ToDtype(value.as.text);
    case THAW_KIND_DEVICE:
      return ToDevice(value.as.device);
    case THAW_KIND_GENERATOR:
      return Generator(*NotNull(value.as.generator, "a generator"));
    default:
      throw internal::SignatureError(internal::Concat({"no thaw_value is of kind ", value.kind}));
  }
}

// Writes every slot or, if it throws, none.
void Export(std::span<const TensorBase> tensors, std::span<DLManagedTensorVersioned*> slots) {
  const auto release = [](DLManagedTensorVersioned* managed) { managed->deleter(managed); };
  const size_t count = std::min(tensors.size(), slots.size());
  std::vector<std::unique_ptr<DLManagedTensorVersioned, decltype(release)>> exported;
  exported.reserve(count);
  for (size_t i = 0; i < count; ++i) exported.emplace_back(to_dlpack(tensors[i]));
  for (size_t i = 0; i < count; ++i) slots[i] = exported[i].release();
}

std::span<DLManagedTensorVersioned*> EmptySlots(DLManagedTensorVersioned** results, size_t count) {
  const std::span slots = ListOf(results, count, "results");
  std::ranges::fill(slots, nullptr);
  return slots;
}

void Call(const Function& function, std::span<const thaw_value> args,
          std::span<DLManagedTensorVersioned*> slots) {
  std::vector<Value> positional;
  std::vector<Keyword> keywords;
  positional.reserve(args.size());
  for (const thaw_value& arg : args) {
    if (arg.keyword == nullptr) {
      positional.push_back(ToValue(arg));
    } else {
      keywords.push_back({arg.keyword, ToValue(arg)});
    }
  }
  const cuda::StreamGuard stream(CurrentStream());
  Export(function(positional, keywords), slots);
}

}  // namespace
}  // namespace thaw::c_api

using thaw::c_api::Guarded;
using thaw::c_api::ListOf;
using thaw::c_api::NotNull;

thaw_status thaw_call(const char* name, const thaw_value* args, size_t num_args,
                      DLManagedTensorVersioned** results, size_t num_results) {
  return Guarded([&] {
    const std::span slots = thaw::c_api::EmptySlots(results, num_results);
    thaw::c_api::Call(thaw::Function(NotNull(name, "name")), ListOf(args, num_args, "args"), slots);
  });
}

thaw_status thaw_function_new(const char* name, thaw_function** function) {
  return Guarded([&] {
    *NotNull(function, "function") = nullptr;
    *function = new thaw_function{thaw::Function(NotNull(name, "name"))};
  });
}

thaw_status thaw_function_call(const thaw_function* function, const thaw_value* args,
                               size_t num_args, DLManagedTensorVersioned** results,
                               size_t num_results) {
  return Guarded([&] {
    const std::span slots = thaw::c_api::EmptySlots(results, num_results);
    thaw::c_api::Call(*NotNull(function, "function"), ListOf(args, num_args, "args"), slots);
  });
}

void thaw_function_free(thaw_function* function) { delete function; }

thaw_status thaw_generator_new(uint64_t seed, thaw_generator** generator) {
  return Guarded([&] {
    *NotNull(generator, "generator") = nullptr;
    *generator = new thaw_generator{thaw::Generator(seed)};
  });
}

void thaw_generator_free(thaw_generator* generator) { delete generator; }

thaw_status thaw_manual_seed(thaw_generator* generator, uint64_t seed) {
  return Guarded(
      [&] { (generator != nullptr ? *generator : thaw::default_generator()).manual_seed(seed); });
}

void thaw_set_stream(void* stream) {
  thaw::c_api::chosen_stream = static_cast<thaw::cuda::Stream>(stream);
}

thaw_status thaw_synchronize() {
  return Guarded([] {
    if (!thaw::cuda::is_available()) return;
    const thaw::cuda::StreamGuard stream(thaw::c_api::CurrentStream());
    thaw::cuda::synchronize();
  });
}
