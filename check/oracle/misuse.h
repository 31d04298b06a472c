// What can be wrong with a formula's indices, which shows only when it is evaluated.

#ifndef THAW_CHECK_ORACLE_MISUSE_H_
#define THAW_CHECK_ORACLE_MISUSE_H_

#include <string>

#include "thaw/check/oracle/indexed_program.h"

namespace thaw::check {

// Its message has the place in the declaration, what is wrong, and the case.
class Misuse : public spec::DeclarationError {
 public:
  // `problem` goes on from the text of the node, which is a kLoad, a kCell or a kRange.
  static Misuse Of(const IndexedProgram& program, Program::Id node, const std::string& problem);
  // It goes on from the name of a cell.
  static Misuse Of(const IndexedProgram& program, const Table& table,
                   std::span<const int64_t> coordinates, const std::string& problem);

  // Without the place and the case.
  const std::string& problem() const { return problem_; }

  // Whether an index came from a side's result, which is then at fault and not the declaration.
  bool is_of_result() const { return is_of_result_; }
  void BlameResult(bool blames) { is_of_result_ |= blames; }

 private:
  Misuse(const Sample& sample, const spec::Location& at, std::string problem,
         const std::string& elsewhere = "");

  std::string problem_;
  bool is_of_result_ = false;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_MISUSE_H_
