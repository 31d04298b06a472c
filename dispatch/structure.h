// What `structure` can say of an input tensor. docs/cases.md describes each trait.

#ifndef THAW_DISPATCH_STRUCTURE_H_
#define THAW_DISPATCH_STRUCTURE_H_

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace thaw::internal {

enum class Trait : uint8_t {
  // Of the matrices in the last two dimensions.
  kSymmetric,
  kHermitian,
  kLower,
  kUpper,
  kPositiveDefinite,
  kWellConditioned,
  kDiagonallyDominant,
  // Of the rows along the last dimension.
  kSorted,
  kDistinct,
  kPermutation,
  kUnit,  // Of each element, if they are complex.
};

// In the order of the traits.
inline constexpr std::string_view kTraitNames[] = {"symmetric",
                                                   "hermitian",
                                                   "lower",
                                                   "upper",
                                                   "positive_definite",
                                                   "well_conditioned",
                                                   "diagonally_dominant",
                                                   "sorted",
                                                   "distinct",
                                                   "permutation",
                                                   "unit"};

constexpr std::string_view to_string(Trait trait) { return kTraitNames[static_cast<int>(trait)]; }

// A set of traits.
struct Structure {
  constexpr bool empty() const { return bits == 0; }
  constexpr void add(Trait trait) { bits |= 1U << static_cast<int>(trait); }
  constexpr bool has(Trait trait) const { return (bits >> static_cast<int>(trait) & 1) != 0; }
  constexpr bool has_any(std::initializer_list<Trait> traits) const {
    bool any = false;
    for (const Trait trait : traits) any |= has(trait);
    return any;
  }

  constexpr bool is_triangular() const { return has_any({Trait::kLower, Trait::kUpper}); }
  constexpr bool is_ordered() const {
    return has_any({Trait::kSorted, Trait::kDistinct, Trait::kPermutation});
  }
  // Whether the upper triangle follows from the lower one, and whether as its conjugate.
  constexpr bool is_mirrored() const { return has(Trait::kSymmetric) || is_conjugate(); }
  constexpr bool is_conjugate() const {
    return has_any({Trait::kHermitian, Trait::kPositiveDefinite});
  }
  // Whether it decides the size of the elements, and not only their places.
  constexpr bool is_conditioned() const {
    return has_any({Trait::kPositiveDefinite, Trait::kWellConditioned, Trait::kDiagonallyDominant});
  }
  constexpr bool is_matrix() const { return is_mirrored() || is_triangular() || is_conditioned(); }

  uint32_t bits = 0;
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_STRUCTURE_H_
