#include "thaw/dispatch/python.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <utility>

#include "thaw/core/dlpack.h"
#include "thaw/core/overlap.h"
#include "thaw/core/storage_hook.h"
#include "thaw/core/text.h"
#include "thaw/dispatch/decided_size.h"
#include "thaw/dispatch/front.h"
#include "thaw/dispatch/python_host.h"

namespace thaw::internal {

struct PythonAnswer {
  enum Kind : uint8_t { kFine, kRaised, kOutOfMemory, kNoArray, kReused };

  std::span<const Dtype> dtypes = {};
  std::vector<TensorBase> results = {};
  Kind kind = kFine;
  std::string text = {};
};

namespace {

constinit std::atomic<ThawPythonHost> python_host = nullptr;
constinit thread_local bool results_are_fresh = false;

// The `release` of a result's storage.
struct PythonOwner {
  void operator()() const {}

  TensorBase imported;
  void* source;
};

// In the first version of DLPack, which is all that older libraries take.
DLManagedTensor* Lend(const TensorBase& tensor) {
  DLManagedTensorVersioned* versioned = to_dlpack(tensor);
  return new DLManagedTensor{versioned->dl_tensor, versioned, [](DLManagedTensor* self) {
                               auto* held =
                                   static_cast<DLManagedTensorVersioned*>(self->manager_ctx);
                               held->deleter(held);
                               delete self;
                             }};
}

std::string JsonString(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + "\"";
}

// As Python's reader takes it, and never as an integer.
std::string JsonReal(double x) {
  if (std::isnan(x)) return "NaN";
  if (std::isinf(x)) return x > 0 ? "Infinity" : "-Infinity";
  const std::string text = Concat({x});
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

template <typename Items, typename Spell>
std::string JsonList(const Items& items, const Spell& spell) {
  std::string text = "[";
  for (const auto& item : items) (text += text.size() > 1 ? "," : "") += spell(item);
  return text + "]";
}

std::string Heading(const PythonKernel& kernel, std::string_view verb) {
  return Concat({"[\"", verb, "\",", JsonString(kernel.folder), ",", JsonString(kernel.target),
                 ",\"", kernel.arrays, "\""});
}

PythonAnswer AskHost(const PythonKernel& kernel, const std::string& request,
                     std::span<const Dtype> dtypes = {}) {
  const ThawPythonHost host = python_host;
  THAW_CHECK(host != nullptr, kernel.op, ": ", kernel.side, " is the Python function ",
             kernel.target, ", which only the command and thaw.load can call");
  PythonAnswer answer = {.dtypes = dtypes};
  const FreshResults of_inner_calls(false);
  host(request.c_str(), &answer);
  return answer;
}

// The arguments of one call, as the host takes them.
class Loan {
 public:
  explicit Loan(const PythonKernel& kernel) : kernel_(kernel) {}

  std::string Spell(const PythonArgument& argument) {
    const Value& value = argument.value;
    const auto lend = [&](const TensorBase& tensor) { return Spell(tensor, argument.is_written); };
    if (const auto* tensor = std::get_if<TensorBase>(&value)) return lend(*tensor);
    if (const auto* list = std::get_if<TensorList>(&value)) return JsonList(*list, lend);
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* integer = std::get_if<int64_t>(&value)) return Concat({*integer});
    if (const auto* real = std::get_if<double>(&value)) return JsonReal(*real);
    if (const auto* reals = std::get_if<std::vector<double>>(&value))
      return JsonList(*reals, JsonReal);
    if (const auto* text = std::get_if<std::string>(&value)) return JsonString(*text);
    if (const auto* list = std::get_if<Dims>(&value)) {
      return JsonList(*list, [&](int64_t x) {
        return !argument.are_truths ? Concat({x}) : x != 0 ? "true" : "false";
      });
    }
    if (const auto* z = std::get_if<Complex128>(&value)) {
      return Concat({"{\"complex\":[", JsonReal(z->real), ",", JsonReal(z->imag), "]}"});
    }
    if (const auto* dtype = std::get_if<Dtype>(&value))
      return Concat({"{\"dtype\":\"", *dtype, "\"}"});
    if (const auto* device = std::get_if<Device>(&value))
      return Concat({"{\"device\":\"", *device, "\"}"});
    const auto* generator = std::get_if<Generator>(&value);
    if (generator == nullptr) return "null";
    // The function's own generator starts from where this one is, which then moves on.
    const uint64_t offset = generator->offset();
    generator->set_offset(offset + 4);
    return Concat({"{\"generator\":[", generator->seed(), ",", offset, "]}"});
  }

  void WriteBack() const {
    for (const auto& [tensor, copy] : written_copies_) tensor.copy_(copy);
  }

 private:
  // PyTorch has no negative strides, and JAX has only dense and aligned arrays.
  bool NeedsCopy(const TensorBase& tensor) const {
    if (kernel_.arrays == "jax") return true;
    if (kernel_.contiguous) {
      constexpr uintptr_t kWidestLoad = 16;  // Of a GPU, and all that NumPy aligns to.
      return !tensor.is_contiguous() ||
             std::bit_cast<uintptr_t>(tensor.data_ptr()) % kWidestLoad != 0;
    }
    return kernel_.arrays == "torch" &&
           std::ranges::any_of(tensor.strides(), [](int64_t stride) { return stride < 0; });
  }

  std::string Spell(const TensorBase& given, bool is_written) {
    TensorBase tensor = given;
    if (NeedsCopy(given)) {
      tensor = TensorBase::empty(given.sizes(), given.dtype(), given.device()).copy_(given);
      if (is_written) written_copies_.emplace_back(given, tensor);
    }
    const auto numbers = [](IntArrayRef list) {
      return JsonList(list, [](int64_t x) { return Concat({x}); });
    };
    return Concat({"{\"tensor\":[", std::bit_cast<uintptr_t>(Lend(tensor)), ",",
                   std::bit_cast<uintptr_t>(tensor.data_ptr()), ",\"", tensor.dtype(), "\",",
                   numbers(tensor.sizes()), ",", numbers(tensor.strides()), "]}"});
  }

  const PythonKernel& kernel_;
  std::vector<std::pair<TensorBase, TensorBase>> written_copies_;
};

[[noreturn]] void Misshapen(const PythonKernel& kernel, std::initializer_list<Piece> deed) {
  throw DecidedSizeError(Concat({kernel.op, ": ", kernel.side, " "}), Concat(deed));
}

bool IsOfArgument(const TensorBase& result, std::span<const PythonArgument> arguments) {
  return std::ranges::any_of(arguments, [&](const PythonArgument& argument) {
    const auto overlaps = [&](const TensorBase& tensor) { return MayOverlap(result, tensor); };
    const auto* list = std::get_if<TensorList>(&argument.value);
    const auto* tensor = std::get_if<TensorBase>(&argument.value);
    return list != nullptr ? std::ranges::any_of(*list, overlaps)
                           : tensor != nullptr && overlaps(*tensor);
  });
}

}  // namespace

std::vector<TensorBase> CallPython(const PythonKernel& kernel,
                                   std::span<const PythonArgument> arguments,
                                   std::span<const Dtype> dtypes) {
  const bool on_gpu = kernel.backend == Backend::kCuda;
  Loan loan(kernel);
  std::string positional;
  std::string keywords;
  for (const PythonArgument& argument : arguments) {
    std::string& list = argument.keyword == nullptr ? positional : keywords;
    if (!list.empty()) list += ",";
    if (argument.keyword != nullptr) list += JsonString(argument.keyword) + ":";
    list += loan.Spell(argument);
  }
  if (on_gpu && kernel.arrays == "jax") cuda::synchronize();  // It has a stream of its own.
  const std::string stream =
      on_gpu ? Concat({std::bit_cast<uintptr_t>(cuda::current_stream())}) : "null";
  PythonAnswer answer = AskHost(kernel,
                                Concat({Heading(kernel, "call"), ",", stream, ",", dtypes.size(),
                                        ",[", positional, "],{", keywords, "}]"}),
                                dtypes);
  if (answer.kind == PythonAnswer::kOutOfMemory) throw OutOfMemoryError(answer.text);
  if (answer.kind == PythonAnswer::kReused) throw ReusedResultError(answer.text);
  if (answer.kind == PythonAnswer::kNoArray) Misshapen(kernel, {answer.text});
  THAW_CHECK(answer.kind == PythonAnswer::kFine, answer.text);
  loan.WriteBack();
  return std::move(answer.results);
}

void CheckPythonResult(const PythonKernel& kernel, const PythonResult& result,
                       const TensorBase& given) {
  const TensorBase& wanted = result.tensor;
  Dims sizes = wanted.sizes();
  if (result.is_decided && given.dim() > 0) sizes[0] = std::min(sizes[0], given.size(0));
  if (given.sizes() != sizes || given.dtype() != wanted.dtype()) {
    Misshapen(kernel, {"returns ", result.name, " as ", given.dtype(), given.sizes(), ", not ",
                       wanted.dtype(), IntArrayRef(sizes)});
  }
  // A number has no device.
  if (given.device().backend != kernel.backend && given.dim() > 0) {
    Misshapen(kernel,
              {"returns ", result.name, " on ", given.device(), ", not on ", kernel.backend});
  }
}

void AdaptPython(const PythonKernel& kernel, std::initializer_list<PythonResult> results,
                 std::initializer_list<PythonArgument> arguments) {
  std::vector<Dtype> dtypes;
  for (const PythonResult& result : results) dtypes.push_back(result.tensor.dtype());
  std::vector<TensorBase> given = CallPython(kernel, arguments, dtypes);
  for (size_t i = 0; i < given.size(); ++i) {
    CheckPythonResult(kernel, results.begin()[i], given[i]);
    const auto is_shared = [&](const TensorBase& other) { return MayOverlap(given[i], other); };
    if (IsOfArgument(given[i], arguments) || std::any_of(given.data(), &given[i], is_shared)) {
      given[i] = given[i].clone();
    }
  }
  for (size_t i = 0; i < given.size(); ++i) {
    const TensorBase& tensor = results.begin()[i].tensor;
    const Destination place = Destination::InPlace(tensor);
    if (results.begin()[i].is_decided) place.Resize(tensor.narrow(0, 0, given[i].size(0)));
    if (results_are_fresh && given[i].strides() == tensor.strides() &&
        given[i].device() == tensor.device()) {
      place.Resize(given[i]);
    } else {
      tensor.copy_(given[i].to(tensor.device()));
      // JAX would reuse that memory without waiting for the copy.
      if (tensor.is_cuda() && kernel.arrays == "jax") cuda::synchronize();
    }
  }
}

FreshResults::FreshResults(bool are_fresh) : before_(std::exchange(results_are_fresh, are_fresh)) {}
FreshResults::~FreshResults() { results_are_fresh = before_; }

void* TorchSourceOf(const TensorBase& tensor) {
  const auto* owner = tensor.internal_impl()->storage->release.target<PythonOwner>();
  return owner != nullptr ? owner->source : nullptr;
}

std::string LoadPython(const PythonKernel& kernel) {
  return AskHost(kernel, Heading(kernel, "load") + "]").text;
}

std::string SurveyPython(const PythonKernel& kernel) {
  return AskHost(kernel, Heading(kernel, "survey") + "]").text;
}

}  // namespace thaw::internal

using thaw::TensorBase;
using thaw::internal::PythonAnswer;

void thawpy_attach(ThawPythonHost host) {
  ThawPythonHost none = nullptr;
  thaw::internal::python_host.compare_exchange_strong(none, host);
}

void thawpy_give(PythonAnswer* answer, DLManagedTensor* tensor, const char* dtype,
                 void* source) try {
  const TensorBase imported = thaw::from_dlpack(tensor);
  answer->results.push_back(TensorBase::from_blob(
      imported.data_ptr(), imported.sizes(),
      dtype == nullptr ? imported.dtype() : thaw::internal::ParseDtype(dtype).value(),
      {imported.device(), imported.strides(), thaw::internal::PythonOwner{imported, source}}));
} catch (const std::exception& error) {
  thawpy_say(answer, PythonAnswer::kNoArray,
             (std::string("returns an array that thaw cannot take: ") + error.what()).c_str());
}

// A whole number may have 64 bits, which a long double holds.
void thawpy_give_number(PythonAnswer* answer, const char* text) try {
  char* rest = nullptr;
  const long double real = std::strtold(text, &rest);
  const thaw::Dtype dtype = answer->dtypes[answer->results.size()];
  const auto& format = thaw::internal::DtypeInfo::Of(dtype);
  THAW_CHECK(!format.is_integral() ||
                 (real == std::rint(real) && real >= format.lowest && real <= format.max),
             "returns a number that is no ", dtype);
  const TensorBase& number = answer->results.emplace_back(TensorBase::empty({}, dtype));
  thaw::internal::StorePoint(number.data_ptr(), dtype, 0,
                             {format.Round(real), format.Round(std::strtold(rest, nullptr))});
} catch (const std::exception& error) {
  thawpy_say(answer, PythonAnswer::kNoArray, error.what());
}

void thawpy_say(PythonAnswer* answer, int kind, const char* text) {
  answer->kind = static_cast<PythonAnswer::Kind>(kind);
  answer->text = text;
}

int thawpy_is_checking() { return thaw::internal::HasStorageHook() ? 1 : 0; }

DLManagedTensor* thawpy_allocate(int64_t bytes, int on_gpu) try {
  if (!thaw::internal::HasStorageHook()) return nullptr;
  return thaw::internal::Lend(TensorBase::empty(
      {bytes}, thaw::Dtype::kUInt8, on_gpu != 0 ? thaw::Backend::kCuda : thaw::Backend::kCpu));
} catch (const std::exception&) {
  return nullptr;
}

void* thawpy_data(const DLManagedTensor* tensor) { return tensor->dl_tensor.data; }

void thawpy_release(DLManagedTensor* tensor) { tensor->deleter(tensor); }
