// Some of a binding's code as a scope of its own, which can be given other tensors than the rest:
// a piece of a stream, or a planner's stand-ins.

#ifndef THAW_CODEGEN_ADAPTER_PART_H_
#define THAW_CODEGEN_ADAPTER_PART_H_

#include <map>
#include <string>

#include "thaw/codegen/adapter_scope.h"

namespace thaw::codegen {

class PartOfAdapter {
 public:
  struct Which {
    bool context;  // `setup` and `teardown`, or else all but those.
  };

  PartOfAdapter(const Adapter& whole, Which which);
  PartOfAdapter(const PartOfAdapter&) = delete;

  // A statement that runs `body` in this scope, whose names must have been declared. Each parameter
  // is what `outer` has, unless it is `replaced`.
  std::string Enter(const AdapterScope& outer, const std::map<std::string, std::string>& replaced,
                    const std::string& body) const;

 private:
  spec::Binding binding_;
  Adapter adapter_;

 public:
  AdapterScope scope;
};

// A parameter of `scope` as its own code sees it, for another scope to take. That is the staged
// copy of a tensor, if the code names one.
std::string AsSeenBy(const AdapterScope& scope, const std::string& name);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_ADAPTER_PART_H_
