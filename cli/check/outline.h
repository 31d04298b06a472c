// What thaw.load is told of the ops that it has had compiled. python/package/_shapes.py reads it.

#ifndef THAW_CLI_CHECK_OUTLINE_H_
#define THAW_CLI_CHECK_OUTLINE_H_

#include <string>

#include "thaw/spec/model.h"

namespace thaw::cli {

// As JSON. An expression is a list of a word and its operands.
std::string Outline(const spec::Declarations& declarations, const std::string& plugin);

}  // namespace thaw::cli

#endif  // THAW_CLI_CHECK_OUTLINE_H_
