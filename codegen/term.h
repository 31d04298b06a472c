// The expressions of contracts and divergences, as C++ functions of a CallView
// (dispatch/promises.h).

#ifndef THAW_CODEGEN_TERM_H_
#define THAW_CODEGEN_TERM_H_

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "thaw/codegen/cpp_expr.h"
#include "thaw/spec/model.h"

namespace thaw::codegen {

class TermWriter final : private CppPrinter {
 public:
  explicit TermWriter(const spec::Op& op);

  // The initialiser of a Term.
  std::string Term(const spec::Expr& expr);

  // The functions that those name. Equal expressions share one.
  std::string Definitions() const;

  bool has_indexed_terms() const { return has_indexed_terms_; }

 private:
  std::string Variable(const spec::Expr& expr) override;
  std::string Range(const std::string& low, const std::string& high) override;
  std::string HasValue(const spec::Expr& scalar) override;
  std::string ValueOf(const spec::Expr& scalar) override;

  // Each defines a function, unless that is done, and returns its name.
  std::string Function(const spec::Expr& expr);
  std::string Part(int index);
  std::string Recalled(const spec::Expr& leaf);  // For a name that an indexed expression uses.

  std::string Access(const spec::Expr& object, std::span<const spec::Expr> indices);
  std::string Sizes(const spec::Expr& tensor);
  std::string Slot(const spec::Expr& leaf) const;

  const spec::Op& op_;
  std::map<std::string, std::string> functions_;  // By their bodies.
  std::map<int, std::string> parts_;              // By the place under `where`.
  std::set<std::string> recalled_;
  std::vector<std::string> definitions_;
  bool is_indexed_ = false;  // Of the term that is being printed.
  bool has_indexed_terms_ = false;
};

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_TERM_H_
