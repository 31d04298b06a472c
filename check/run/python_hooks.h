// What a worker in Python does besides calling kernels.

#ifndef THAW_CHECK_RUN_PYTHON_HOOKS_H_
#define THAW_CHECK_RUN_PYTHON_HOOKS_H_

#include <span>
#include <string>

#include "thaw/check/run/protocol.h"
#include "thaw/spec/model.h"

namespace thaw::check {

class PythonHooks {
 public:
  explicit PythonHooks(spec::Declarations declarations) : declarations_(std::move(declarations)) {}

  std::string Import(const ImportRequest& request) const;
  std::string Survey() const;

  // Writes the reply's outputs, and its floating-point exceptions. `arguments` are views of its
  // own.
  void CallReference(const HookRequest& request, std::span<const Value> arguments,
                     HookReply& reply) const;

 private:
  // With its file.
  std::pair<const spec::Op&, const spec::FileDecl&> Find(const std::string& full_name) const;

  spec::Declarations declarations_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_PYTHON_HOOKS_H_
