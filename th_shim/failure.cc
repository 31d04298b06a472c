#include "thaw/th_shim/failure.h"

#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>

#include "thaw/legacy_th/THGeneral.h"

namespace thaw::th_shim {
namespace {

// It is raised again, which adds another " at FILE:LINE".
struct ThError : std::runtime_error {
  ThError(std::optional<int> argument, std::string_view message)
      : runtime_error(std::string(message.substr(0, message.rfind(" at ")))), argument(argument) {}

  std::optional<int> argument;
};

void Describe(const std::exception& error, std::optional<int> argument, Failure& failure) {
  failure.argument = argument;
  std::snprintf(failure.message.data(), failure.message.size(), "%s", error.what());
}

}  // namespace

bool Attempt(void (*body)(const void*), const void* context, Failure& failure) noexcept {
  THThreadSettings& settings = *THGetThreadSettings();
  const THThreadSettings saved = settings;
  settings.errorHandler = [](const char* message, void*) { throw ThError(std::nullopt, message); };
  settings.argErrorHandler = [](int number, const char* message, void*) {
    throw ThError(number, message);
  };
  bool succeeded = false;
  try {
    body(context);
    succeeded = true;
  } catch (const ThError& error) {
    Describe(error, error.argument, failure);
  } catch (const std::exception& error) {
    Describe(error, std::nullopt, failure);
  }
  settings = saved;
  return succeeded;
}

void Raise(const Failure& failure) {
  constexpr const char* kFile = "th_shim/failure.cc";  // __FILE__ is a build path.
  if (failure.argument)
    THRaiseArgError(kFile, __LINE__, *failure.argument, "%s", failure.message.data());
  THRaiseError(kFile, __LINE__, "%s", failure.message.data());
}

}  // namespace thaw::th_shim
