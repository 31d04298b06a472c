// The part of a front that solves the shapes.

#ifndef THAW_CODEGEN_FRONT_SHAPES_H_
#define THAW_CODEGEN_FRONT_SHAPES_H_

#include <optional>
#include <string>

#include "thaw/spec/model.h"

namespace thaw::codegen {

// Makes `thaw_shapes`, matches the arguments, and defines the symbols. Empty with no shapes.
std::string ShapeChecks(const spec::Op& op);

// Gives the solver the expressions of a shape; empty if it has none.
std::string SetExpressions(const std::optional<spec::Shape>& shape);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_FRONT_SHAPES_H_
