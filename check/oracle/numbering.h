#ifndef THAW_CHECK_ORACLE_NUMBERING_H_
#define THAW_CHECK_ORACLE_NUMBERING_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace thaw::check {

// Numbers lists of integers, all of one length, from 0 in the order in which they are first seen.
// Lists that differ little in their last entry share a page, so a loop over that entry seldom needs
// the hash table of the pages.
class Numbering {
 public:
  explicit Numbering(size_t length) : length_(length) {}

  size_t size() const { return size_; }
  std::span<const int64_t> operator[](int number) const {
    return {keys_.data() + number * length_, length_};
  }

  // Negative if it has not been seen.
  int Find(const int64_t* key) const {
    const int page = FindPage(key);
    return page < 0 ? -1 : pages_[page].numbers[PlaceOf(key)];
  }

  int Add(const int64_t* key) {
    if (last_ < 0 || !IsOn(last_, key)) last_ = FindPage(key);
    const bool is_new = last_ < 0;
    if (is_new) {
      last_ = static_cast<int>(pages_.size());
      pages_.emplace_back(Page{.first = static_cast<int>(size_)}).numbers.fill(-1);
    }
    int& number = pages_[last_].numbers[PlaceOf(key)];
    if (number >= 0) return number;
    for (size_t i = 0; i < length_; ++i) keys_.push_back(key[i]);
    if (is_new) LinkLastPage();
    return number = static_cast<int>(size_++);
  }

 private:
  static constexpr int kPageBits = 4;

  struct Page {
    int first;      // The number of one of its lists.
    int next = -1;  // In its bucket's chain.
    std::array<int, 1 << kPageBits> numbers = {};
  };

  size_t PlaceOf(const int64_t* key) const {
    return length_ == 0 ? 0 : key[length_ - 1] & ((1 << kPageBits) - 1);
  }

  int64_t OfPage(const int64_t* key, size_t i) const {
    return i + 1 < length_ ? key[i] : key[i] >> kPageBits;
  }

  bool IsOn(int page, const int64_t* key) const {
    const int64_t* own = (*this)[pages_[page].first].data();
    for (size_t i = 0; i < length_; ++i) {
      if (OfPage(own, i) != OfPage(key, i)) return false;
    }
    return true;
  }

  // Pages that follow each other get buckets that do.
  size_t Bucket(const int64_t* key) const {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    constexpr int kNeighbourBits = 4;
    uint64_t hash = 0;
    uint64_t part = 0;
    for (size_t i = 0; i < length_; ++i) {
      part = OfPage(key, i);
      hash = (hash + (i + 1 < length_ ? part : part >> kNeighbourBits)) * kGoldenRatio;
      hash ^= hash >> 32;
    }
    return (hash + part) & (heads_.size() - 1);
  }

  int FindPage(const int64_t* key) const {
    int page = heads_[Bucket(key)];
    while (page >= 0 && !IsOn(page, key)) page = pages_[page].next;
    return page;
  }

  void LinkLastPage() {
    const bool grows = 2 * pages_.size() > heads_.size();
    if (grows) heads_.assign(4 * heads_.size(), -1);
    for (int page = grows ? 0 : last_; page <= last_; ++page) {
      int& head = heads_[Bucket((*this)[pages_[page].first].data())];
      pages_[page].next = head;
      head = page;
    }
  }

  size_t length_;
  size_t size_ = 0;
  std::vector<int64_t> keys_;
  std::vector<Page> pages_;
  std::vector<int> heads_ = std::vector<int>(32, -1);  // Of each bucket's chain.
  int last_ = -1;                                      // The page of the last Add.
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_NUMBERING_H_
