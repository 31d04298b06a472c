#ifndef THAW_CHECK_ORACLE_PILE_H_
#define THAW_CHECK_ORACLE_PILE_H_

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace thaw::check {

// A list whose members stay where they are as it grows. A deque would divide to find each.
template <typename T>
class Pile {
 public:
  size_t size() const { return members_.size(); }
  T& operator[](size_t i) { return *members_[i]; }
  const T& operator[](size_t i) const { return *members_[i]; }

  T& push_back(T member) { return *members_.emplace_back(std::make_unique<T>(std::move(member))); }

 private:
  std::vector<std::unique_ptr<T>> members_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_PILE_H_
