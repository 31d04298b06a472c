#ifndef THAW_CHECK_RUN_WORKSHOP_H_
#define THAW_CHECK_RUN_WORKSHOP_H_

#include <string>
#include <vector>

#include "thaw/core/dtype_info.h"
#include "thaw/dispatch/cases/call.h"

namespace thaw::check {

class Listing;

// The kernels once more, with a sanitizer and with the hooks of tracer.h.
struct SanitizedBuild {
  std::string plugin = {};                 // Empty if they cannot be built so.
  std::vector<std::string> runtimes = {};  // To preload. With none, it is only traced.
  std::vector<std::string> remarks = {};   // On whatever it lacks.
};

// What can be had of kernels whose sources and compilers are at hand. Each thing is made when it is
// first asked for, by any thread.
class Workshop {
 public:
  virtual ~Workshop() = default;

  // For kAddress or kThread.
  virtual const SanitizedBuild& Build(cases::Sanitizer sanitizer) = 0;

  // Of a shared object in any of the builds. It is empty if the object cannot be disassembled.
  virtual const Listing& List(const std::string& object) = 0;

  // The constants in the GPU code of such an object; none if cuobjdump is not installed.
  virtual const std::vector<internal::Number>& ConstantsOnGpu(const std::string& object) = 0;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_WORKSHOP_H_
