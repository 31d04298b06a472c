// A Fortran routine has no header, so its C prototype is taken from the compiler.

#ifndef THAW_CHECK_BUILD_PROTOTYPES_H_
#define THAW_CHECK_BUILD_PROTOTYPES_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/check/build/fortran.h"
#include "thaw/spec/model.h"

namespace thaw::build {

// What gfortran prints for -fdump-parse-tree, -fc-prototypes and -fc-prototypes-external.
struct FortranInterface {
  void Read(std::string_view description);

  std::map<std::string, std::string> prototypes;  // By C name, without the semicolon.
  // Routines that C cannot call, though gfortran gives them prototypes, each with the reason.
  std::map<std::string, std::string> refused;
  std::vector<std::string> structs;  // The definitions of bind(c) types, in order.
};

// C++ that declares the routines of `sources` which the bindings of `file` call, unless one of the
// file's own headers does.
std::string DeclareFortran(const std::string& name_space, const spec::FileDecl& file,
                           const std::vector<FortranSource>& sources);

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_PROTOTYPES_H_
