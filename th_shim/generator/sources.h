// The text of the generated headers and sources.

#ifndef THAW_TH_SHIM_GENERATOR_SOURCES_H_
#define THAW_TH_SHIM_GENERATOR_SOURCES_H_

#include <string>
#include <string_view>

#include "thaw/spec/model.h"

namespace thaw::th_shim {

struct Sources {
  std::string header;
  std::string source;
};

// The op functions of TH, or of THC.
Sources OpSources(const spec::Declarations& declarations, Backend backend);

// THC's tensor functions, which are those that `generic` declares for TH, with a state in front.
// Both files are included once for each type.
Sources StatefulSources(std::string_view generic);

}  // namespace thaw::th_shim

#endif  // THAW_TH_SHIM_GENERATOR_SOURCES_H_
