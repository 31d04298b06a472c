#include "thaw/check/run/sanitizers.h"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "thaw/check/build/process.h"
#include "thaw/check/run/worker.h"
#include "thaw/core/json.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Concat;

// thaw handles signals and names lines itself. Both sides may hold one source, and libstdc++ is
// not built with the sanitizer.
constexpr const char* kAddressOptions =
    "ASAN_OPTIONS=halt_on_error=0:symbolize=0:color=never:stack_trace_format=#%n:"
    "handle_segv=0:handle_sigbus=0:"
    "handle_sigfpe=0:detect_leaks=0:detect_odr_violation=0:detect_container_overflow=0:"
    "detect_stack_use_after_return=0:allocator_may_return_null=1:malloc_context_size=0:"
    "quarantine_size_mb=4:protect_shadow_gap=0:verify_asan_link_order=0";
constexpr const char* kUndefinedOptions = "UBSAN_OPTIONS=halt_on_error=0:symbolize=0:color=never";
constexpr const char* kThreadOptions =
    "TSAN_OPTIONS=halt_on_error=0:symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
    "allocator_may_return_null=1:ignore_noninstrumented_modules=1:detect_deadlocks=0";

// It is installed beside nvcc, which may be all of the toolkit that is on the PATH.
std::optional<std::string> FindComputeSanitizer() {
  build::Words found = build::FindPrograms("compute-sanitizer");
  for (const std::string& nvcc : build::FindPrograms("nvcc")) {
    if (!found.empty()) break;
    found = build::FindPrograms(
        std::filesystem::canonical(nvcc).replace_filename("compute-sanitizer").string());
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

bool IsInToolkit(std::string_view path) {
  const auto has = [&](std::string_view part) { return path.find(part) != std::string_view::npos; };
  return path.starts_with("/usr/include/") ||
         (has("/include/") && (has("/targets/") || has("/bin/..")));
}

// What lies between the first `before` and the next `after`; empty if there is no such thing.
std::string_view Within(std::string_view text, std::string_view before, std::string_view after) {
  const size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

// Addresses differ between machines, and say nothing.
std::string WithoutAddresses(std::string text) {
  for (size_t at = 0; (at = text.find(" 0x", at)) != std::string::npos;) {
    text.erase(at, text.find_first_not_of("0123456789abcdef", at + 3) - at);
  }
  return text;
}

std::string DescribeStrayAccess(const Alarm& alarm) {
  const std::string_view text = alarm.text.data();
  std::string what = alarm.kind.data();
  for (const auto& [start, verb] :
       {std::pair("READ of size ", ", a read"), std::pair("WRITE of size ", ", a write")}) {
    const std::string_view size = Within(text, start, " ");
    if (!size.empty()) what += Concat({verb, " of size ", size});
  }
  // "[32, 96) 'buffer' (line 5) <== Memory access at offset 96 overflows this variable".
  if (const size_t arrow = text.find(" <== "); arrow != std::string_view::npos) {
    const std::string_view line = text.substr(text.rfind('\n', arrow) + 1);
    return Concat({what, " beside `", Within(line, "'", "'"), "`"});
  }
  // "0x602000000018 is located 0 bytes to the right of 8-byte region [0x602000000010,...".
  const std::string_view place = Within(text, " is located ", "\n");
  if (const size_t end = place.find("-byte region"); end != std::string_view::npos) {
    return Concat({what, ", ", place.substr(0, end), "-byte region"});
  }
  return what;
}

std::string FirstLineOf(const Alarm::Stack& stack, const Listing& listing) {
  for (const uint32_t frame : stack) {
    if (const Line* line = frame == 0 ? nullptr : listing.LineOfCall(frame))
      return to_string(*line);
  }
  return "";
}

Fault Complaint(Symptom symptom, std::string_view tool, const std::string& location,
                std::string_view what) {
  return {.symptom = symptom,
          .message = internal::ToValidUtf8(
              Concat({"fails ", tool, location.empty() ? "" : " at ", location, ": ", what})),
          .location = location};
}

}  // namespace

std::optional<Outfit> OutfitFor(Sanitizer sanitizer, const std::string& plugin,
                                Workshop* workshop) {
  if (sanitizer == Sanitizer::kNone) return Outfit{plugin};
  if (IsOnGpu(sanitizer)) {
    const std::optional<std::string> tool = FindComputeSanitizer();
    if (!tool) return std::nullopt;
    // A race leaves the worker running. After any other report it is ended.
    const char* most = sanitizer == Sanitizer::kRacecheck ? "0" : "1";
    return Outfit{
        .plugin = plugin,
        .variables = {Concat({kWakesGpu, "=1"})},
        .launcher = {*tool, "--tool", Concat({sanitizer}), "--show-backtrace", "device",
                     "--strip-paths", "no", "--report-api-errors", "no", "--print-limit", most}};
  }
  if (workshop == nullptr) return std::nullopt;
  const SanitizedBuild& build = workshop->Build(sanitizer);
  if (build.plugin.empty()) return std::nullopt;
  // Before GCC 14 and Clang 18, the runtimes crash where addresses have 32 random bits.
  return Outfit{.plugin = build.plugin,
                .variables = {Concat({"LD_PRELOAD=", internal::Join(build.runtimes, ":"), ":",
                                      internal::Variable("LD_PRELOAD")}),
                              kAddressOptions, kUndefinedOptions, kThreadOptions},
                .fixes_addresses = true};
}

std::string_view TitleOf(Sanitizer sanitizer) {
  constexpr std::string_view kTitles[] = {"",
                                          "AddressSanitizer and UBSan",
                                          "ThreadSanitizer",
                                          "compute-sanitizer's memcheck",
                                          "compute-sanitizer's racecheck",
                                          "compute-sanitizer's synccheck"};
  return kTitles[static_cast<int>(sanitizer)];
}

Fault ExplainAlarm(const Alarm& alarm, const Listing& listing) {
  std::string location = FirstLineOf(alarm.stacks[0], listing);
  if (alarm.tool == Alarm::Tool::kAddress) {
    return Complaint(Symptom::kSanitizer, "AddressSanitizer", location, DescribeStrayAccess(alarm));
  }
  if (alarm.tool == Alarm::Tool::kUndefined) {
    std::string what = WithoutAddresses(alarm.text.data());
    if (!what.empty()) what[0] = internal::Lower(what)[0];
    return Complaint(Symptom::kSanitizer, "UBSan", location, what);
  }
  // Which of the two came first is a matter of chance.
  std::string other = FirstLineOf(alarm.stacks[1], listing);
  if (location.empty() || (!other.empty() && other < location)) std::swap(location, other);
  const bool is_alone = other.empty() || other == location;
  return Complaint(Symptom::kRace, TitleOf(Sanitizer::kThread), location,
                   "a data race with another thread" + (is_alone ? "" : " at " + other));
}

std::optional<Fault> ExplainGpuReport(Sanitizer tool, std::string_view printed) {
  std::string what;
  std::vector<std::string> places;
  std::vector<std::string> in_toolkit;
  while (!printed.empty()) {
    std::string_view line = internal::TakeLine(printed);
    if (!line.starts_with(kReportPrefix)) continue;
    line = internal::Trim(line.substr(kReportPrefix.size()));
    if (line.empty() && !what.empty()) break;
    if (line == "COMPUTE-SANITIZER" || line.find("SUMMARY") != std::string_view::npos) continue;
    if (what.empty()) what = line;
    // "Write access at sum(float *)+0xb0 in new.cu:5 [96 hazards]". Without lines, the kernel.
    const size_t offset = line.rfind("+0x");
    if (offset == std::string_view::npos) continue;
    const std::string_view place = Within(line.substr(offset), " in ", " [");
    if (place.empty()) {
      places.emplace_back(Within(line, "at ", "+0x"));
    } else {
      (IsInToolkit(place) ? in_toolkit : places).emplace_back(place.substr(place.rfind('/') + 1));
    }
  }
  places.insert(places.end(), in_toolkit.begin(), in_toolkit.end());
  if (what.empty()) return std::nullopt;
  if (places.empty()) return Fault{Symptom::kCrash, what, true, true};
  const bool is_race = tool == Sanitizer::kRacecheck;
  if (is_race) {
    what = "no barrier parts this use of shared memory from another thread's at " +
           places[std::min<size_t>(1, places.size() - 1)];
  }
  what[0] = internal::Lower(what)[0];
  Fault fault =
      Complaint(is_race ? Symptom::kRace : Symptom::kSanitizer, TitleOf(tool), places[0], what);
  fault.fatal = !is_race;
  return fault;
}

}  // namespace thaw::check
