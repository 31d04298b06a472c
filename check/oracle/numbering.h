#ifndef THAW_CHECK_ORACLE_NUMBERING_H_
#define THAW_CHECK_ORACLE_NUMBERING_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace thaw::check {

// Numbers lists of integers, all of one length, from 0 in the order in which they are first seen.
// It is a hash table in which lists that differ little in their last entry lie close together, so
// that a loop over that entry stays in the cache.
class Numbering {
 public:
  explicit Numbering(size_t length) : length_(length) {}

  size_t size() const { return next_.size(); }
  std::span<const int64_t> operator[](int number) const {
    return {keys_.data() + number * length_, length_};
  }

  // Negative if it has not been seen.
  int Find(const int64_t* key) const {
    int number = heads_[Bucket(key)];
    while (number >= 0 && !Is(number, key)) number = next_[number];
    return number;
  }

  int Add(const int64_t* key) {
    if (const int known = Find(key); known >= 0) return known;
    keys_.insert(keys_.end(), key, key + length_);
    next_.push_back(-1);
    const auto number = static_cast<int>(size() - 1);
    const bool grows = size() > heads_.size();
    if (grows) heads_.assign(4 * heads_.size(), -1);
    for (int each = grows ? 0 : number; each <= number; ++each) {
      int& head = heads_[Bucket((*this)[each].data())];
      next_[each] = head;
      head = each;
    }
    return number;
  }

 private:
  static constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  static constexpr int kNeighbourBits = 6;

  size_t Bucket(const int64_t* key) const {
    uint64_t hash = 0;
    for (size_t i = 0; i < length_; ++i) {
      hash = (hash + static_cast<uint64_t>(i + 1 < length_ ? key[i] : key[i] >> kNeighbourBits)) *
             kGoldenRatio;
      hash ^= hash >> 32;
    }
    return (hash + (length_ == 0 ? 0 : key[length_ - 1])) & (heads_.size() - 1);
  }

  bool Is(int number, const int64_t* key) const {
    const int64_t* own = keys_.data() + number * length_;
    for (size_t i = 0; i < length_; ++i) {
      if (own[i] != key[i]) return false;
    }
    return true;
  }

  size_t length_;
  std::vector<int64_t> keys_;
  std::vector<int> heads_ = std::vector<int>(1 << kNeighbourBits, -1);  // Of each bucket's chain.
  std::vector<int> next_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_NUMBERING_H_
