#include "thaw/check/run/worker.h"

#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <exception>

#include "thaw/check/run/alarms.h"
#include "thaw/check/run/arguments.h"
#include "thaw/check/run/call.h"
#include "thaw/check/run/float_mode.h"
#include "thaw/check/run/gpu.h"
#include "thaw/check/run/harvest.h"
#include "thaw/check/run/interpreted.h"
#include "thaw/check/run/process.h"
#include "thaw/check/run/python_hooks.h"
#include "thaw/check/run/stepper.h"
#include "thaw/check/run/subject.h"
#include "thaw/check/run/tracer.h"
#include "thaw/check/run/wire.h"
#include "thaw/dispatch/binding.h"

namespace thaw::check {
namespace {

// Null unless this worker is in Python.
const PythonHooks* python_hooks = nullptr;

// With the engine gone there is nothing left to do, and a kernel's exit handlers must not run.
template <typename Byte, typename F>
void Transfer(Byte* data, size_t size, F transfer) {
  while (size > 0) {
    const ssize_t done = transfer(kWorkerSocket, data, size);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) _exit(0);
    data += done;
    size -= done;
  }
}

template <typename T>
void Send(const T& message) {
  static Encoder encoder;
  const std::string_view bytes = encoder.Encode(message);
  Transfer(bytes.data(), bytes.size(), write);
}

template <typename Message>
Message Receive() {
  static std::string bytes;
  uint64_t length = 0;
  Transfer(reinterpret_cast<char*>(&length), sizeof(length), read);
  if (bytes.size() < length) bytes.resize(length);
  Transfer(bytes.data(), length, read);
  return Decoder::Decode<Message>({bytes.data(), length});
}

// A fault that is not in a guard takes its usual course.
void OnFault(int /*signal*/, siginfo_t* info, [[maybe_unused]] void* context) {
#ifdef __x86_64__
  const bool wrote = (static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & 2) != 0;
  const char* verb = wrote ? "writes" : "reads";
#else
  const char* verb = "reads or writes";
#endif
  struct {
    uint64_t length;
    std::array<char, 248> text;
  } words = {};
  const size_t length = DescribeTrespass(info->si_addr, verb, words.text);
  if (length > 0) {
    words.length = kLastWords | length;
    Transfer(reinterpret_cast<const char*>(&words), sizeof(words.length) + length, write);
    _exit(1);
  }
  static_cast<void>(std::signal(SIGSEGV, SIG_DFL));
  static_cast<void>(std::raise(SIGSEGV));
}

void PrepareProcess() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "thaw-worker");
  fcntl(kWorkerSocket, F_SETFD, FD_CLOEXEC);
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // Fresh pages for every case would take longer than the kernels do. Only the largest get them.
  mallopt(M_MMAP_THRESHOLD, 6 << 20);
  mallopt(M_TRIM_THRESHOLD, 24 << 20);

  struct sigaction action = {};
  action.sa_sigaction = OnFault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
}

double ProcessorSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void Answer(const Bundle& bundle, const Inquiry& inquiry) {
  if (inquiry.backend == Backend::kCuda && !cuda::is_available()) {
    return Send<std::string>(internal::WhyNoCuda());
  }
  const internal::OpTable* op = bundle.library->FindOp(inquiry.op);
  const internal::TableRow* row =
      op == nullptr ? nullptr : op->FindRow(inquiry.backend, inquiry.dtype);
  for (const std::string& side : inquiry.sides) {
    if (row == nullptr || row->kernel(side) == nullptr)
      return Send("built without the " + side + " kernel");
  }
  Send(std::string());
}

const std::byte* AdapterOf(const Bundle& bundle, const EntryRequest& request) {
  const internal::TableRow* row =
      bundle.library->FindOp(request.op)->FindRow(request.backend, request.dtype);
  return *static_cast<const std::byte* const*>(row->kernel(request.side));
}

void Answer(const Bundle& bundle, const EntryRequest& request) {
  Send(EntryPointOf(AdapterOf(bundle, request)));
}

void Answer(const Bundle& bundle, const HarvestRequest& request) {
  Send(HarvestListed(AdapterOf(bundle, request.side), request));
}

// One call, of which it matters what runs and not what comes of it.
void AnswerFromInside(const Bundle& bundle, const KernelRequest& request) {
  const std::byte* adapter =
      AdapterOf(bundle, {request.op, request.side, request.backend, request.call.dtype});
  const bool traces = !request.steps && request.backend == Backend::kCpu;
  if (traces) {
    const uintptr_t base = BaseOf(adapter);
    ArmAlarm(base);
    BeginTrace(base, request.most_blocks, [] {
      Send(Reply{.outcome = Outcome(), .trace = EndTrace()});
      _exit(0);
    });
  }
  const Outcome outcome =
      RunKernel(*bundle.library->FindOp(request.op), request, request.passings[0]);
  Reply reply = {.outcome = Outcome{outcome.fault}};
  DisarmAlarm();
  if (traces) reply.trace = EndTrace();
  if (request.steps) reply.harvest = HarvestSteps(adapter, TakeSteps());
  Send(reply);
  if (outcome.fault && outcome.fault->fatal) _exit(1);
}

// Most ways of calling give the same bits, which are then sent and judged once.
void Answer(const Bundle& bundle, const KernelRequest& request) {
  const auto is_watched = [&](const Passing& passing) {
    return request.steps || passing.settings.sanitizer != cases::Sanitizer::kNone;
  };
  if (std::ranges::any_of(request.passings, is_watched)) {
    return AnswerFromInside(bundle, request);
  }
  const internal::OpTable& op = *bundle.library->FindOp(request.op);
  std::vector<Outcome> seen;
  for (const Passing& passing : request.passings) {
    const double start = ProcessorSeconds();
    const Outcome outcome = RunKernel(op, request, passing);
    const auto same = std::ranges::find(seen, outcome);
    Reply reply = {.distinct = static_cast<int>(same - seen.begin()),
                   .outcome = {},
                   .seconds = (ProcessorSeconds() - start) / passing.settings.calls};
    if (same == seen.end()) reply.outcome = seen.emplace_back(outcome);
    Send(reply);
    if (outcome.fault && outcome.fault->fatal) _exit(1);
  }
}

// Returns whether it is cleared. The input fills its region, and so has a guard at each end.
bool SweepChunk(const internal::OpTable& op, const SweepRequest& request, uint32_t first,
                Mesh& mesh) {
  const Backend backend = request.calls[0].backend;
  const bool cpu = backend == Backend::kCpu;
  const std::shared_ptr<const Region> region = Region::Take(request.length * sizeof first, backend);
  const TensorBase input = TensorBase::from_blob(region->begin, {request.length}, Dtype::kFloat32,
                                                 {.device = backend, .deleter = [region] {}});
  SweptChunk chunk = {first, request.length, static_cast<uint32_t*>(input.data_ptr()), {}};
  cpu ? CountOnHost(chunk) : CountOnGpu(chunk);
  const auto sift = cpu ? SiftOnHost : SiftOnGpu;
  std::vector<TensorBase> results;
  for (const KernelRequest& call : request.calls) {
    Outcome outcome = RunResident(op, call, input);
    // The calls share the input, so only now can it be told which of them has changed it.
    if (!outcome.fault && sift(Mesh(), chunk).has_input_changed) {
      outcome = {Fault{Symptom::kInputChanged, "changes its input"}};
    }
    Send(Reply{.outcome = outcome.fault ? std::optional(outcome) : std::nullopt});
    if (outcome.fault && outcome.fault->fatal) _exit(1);
    if (outcome.fault) return false;
    chunk.results[results.size()] = outcome.outputs[0].data_ptr<float>();
    results.push_back(outcome.outputs[0]);
  }
  SweepReply reply = {sift(mesh, chunk)};
  mesh.distance = reply.sifted.distance;
  for (size_t i = 0; reply.sifted.is_in_doubt && i < results.size(); ++i) {
    reply.results.push_back(results[i].to(Backend::kCpu));
  }
  Send(reply);
  return !reply.sifted.is_in_doubt;
}

void Answer(const Bundle& bundle, const SweepRequest& request) {
  const internal::OpTable& op = *bundle.library->FindOp(request.calls[0].op);
  Mesh mesh = request.mesh;
  for (const uint32_t first : request.chunks) {
    if (!SweepChunk(op, request, first, mesh)) return;
  }
}

TensorBase Zeros(IntArrayRef sizes, Dtype dtype) {
  return TensorBase::empty(sizes, dtype).copy_(cases::Outline(sizes, dtype));
}

std::vector<Value> ArgumentsForHook(const Call& call) {
  std::vector<Value> arguments;
  for (const cases::Input& input : call.inputs) {
    arguments.push_back(input.blank ? Zeros(input.tensor()->sizes(), input.tensor()->dtype())
                                    : input.value);
  }
  return arguments;
}

void Answer(const Bundle& bundle, const HookRequest& request) {
  const Call& call = request.call;
  HookReply reply = {.arguments = ArgumentsForHook(call)};
  for (const cases::Output& output : call.outputs) {
    if (!request.is_reference || output.argument >= 0) continue;
    reply.results.push_back(Zeros(output.sizes, output.dtype));
  }
  const double start = ProcessorSeconds();
  try {
    FloatMode::Standard().Set();  // This clears the exceptions too.
    const Generator generator(call.seed);
    if (request.is_reference) generator.set_offset(call.offset);  // As a kernel's is.
    const internal::OpTable& op = *bundle.library->FindOp(request.op);
    std::vector<Value> passed = AsPassed(op, call, reply.arguments, Backend::kCpu);
    if (python_hooks != nullptr) {
      const internal::DefaultGeneratorGuard guard(generator);
      python_hooks->CallReference(request, passed, reply);
    } else {
      const auto hooks = std::ranges::find(bundle.hooks, request.op, &Hooks::op);
      THAW_CHECK(hooks != bundle.hooks.end(), "it was not built into this program");
      const auto hook = request.is_reference ? hooks->reference : hooks->cases;
      THAW_CHECK(hook != nullptr, "it was not built into this program");
      hook({passed, reply.results, request.symbols, call.dtype, generator});
      reply.raised = std::fetestexcept(FE_ALL_EXCEPT);
    }
    TakeNumbers(op, passed, reply.arguments);
  } catch (const std::exception& error) {
    reply.error = DescribeFailure(error);
  }
  reply.seconds = ProcessorSeconds() - start;
  // Of a reference's arguments, the engine wants back only those that it writes.
  for (size_t i = 0; request.is_reference && i < reply.arguments.size(); ++i) {
    if (std::ranges::count(call.outputs, i, &cases::Output::argument) == 0) reply.arguments[i] = {};
  }
  Send(reply);
}

void Answer(const Bundle& bundle, const ConditionRequest& request) {
  std::vector<Value> arguments = ArgumentsForHook(request.call);
  const auto hooks = std::ranges::find(bundle.hooks, request.op, &Hooks::op);
  THAW_CHECK(hooks != bundle.hooks.end() && hooks->ensures != nullptr,
             "the calls under `ensures` were not built into this program");
  ConditionReply reply = {.holds = true};
  try {
    FloatMode::Standard().Set();
    hooks->ensures({arguments,
                    {},
                    request.symbols,
                    request.call.dtype,
                    Generator(request.call.seed),
                    request.condition,
                    &reply.holds});
  } catch (const std::exception& error) {
    reply = {.failure = Fault{Symptom::kError, "fails (" + DescribeFailure(error) + ")"}};
  }
  Send(reply);
}

void Answer(const Bundle& bundle, const TimingRequest& request) {
  // A large result would otherwise get fresh pages in every call, and their faults would be timed.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  MeasureKernels(bundle, request, Send<Step>);
}

void Answer(const Bundle& /*bundle*/, const CopyRequest& request) {
  Send(MeasureBandwidth(request));
}

void Answer(const Bundle& bundle, const ExportRequest& request) {
  Send(MeasureExports(bundle, request));
}

void Answer(const Bundle& /*bundle*/, const ImportRequest& request) {
  Send(python_hooks->Import(request));
}

void Answer(const Bundle& /*bundle*/, SourcesRequest /*request*/) { Send(python_hooks->Survey()); }

void Answer(const Bundle& /*bundle*/, GpuRequest /*request*/) { Send(GpuName()); }

void Answer(const Bundle& /*bundle*/, const SurveyRequest& request) {
  for (const std::string& library : request.libraries) {
    try {
      internal::FindInLibrary(library.c_str(), "");
    } catch (const Error&) {
      continue;  // It has no such function, but is now loaded just as an adapter would load it.
    }
  }
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
        return 0;
      },
      &paths);
  Send(paths);
}

[[noreturn]] void Serve(const Bundle& bundle) {
  if (std::getenv(kWakesGpu) != nullptr) FinishOnGpu();  // The first call meets any error again.
  ModeOnLoad() = FloatMode::Current();
  FloatMode::Standard().Set();
  Send(std::string(ModeOnLoad().Difference(FloatMode::Standard())));  // It is ready.
  for (;;) std::visit([&](const auto& request) { Answer(bundle, request); }, Receive<Request>());
}

// What a kernel throws is an outcome, and never comes here.
[[noreturn]] void GiveUp(const std::exception& error) {
  std::fprintf(stderr, "\n%s", DescribeFailure(error).c_str());
  _exit(kWorkerGaveUp);
}

}  // namespace

int ServeAsWorker(const std::string& plugin) {
  int type = 0;
  socklen_t size = sizeof(type);
  THAW_CHECK(getsockopt(kWorkerSocket, SOL_SOCKET, SO_TYPE, &type, &size) == 0,
             "worker: only thaw itself starts this verb");
  PrepareProcess();
  const Bundle& bundle = Subject::LoadBundle(plugin);
  try {
    Serve(bundle);
  } catch (const std::exception& error) {
    GiveUp(error);
  }
}

void thawpy_serve() try {
  PrepareProcess();
  const auto greeting = Receive<Greeting>();
  std::vector<spec::SourceFile> files;
  for (size_t i = 0; i < greeting.paths.size(); ++i)
    files.push_back({greeting.paths[i], greeting.texts[i]});
  const PythonHooks hooks(spec::ParseDeclarations(files));
  python_hooks = &hooks;
  Serve(greeting.plugin ? Subject::LoadBundle(*greeting.plugin) : Interpret(files));
} catch (const std::exception& error) {
  GiveUp(error);
}

}  // namespace thaw::check
