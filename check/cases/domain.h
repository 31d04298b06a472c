// The recipes that complete a declared domain. Each function appends them to `plan`, which is the
// sampler's own, and returns a sentence for each thing that it had to leave out.

#ifndef THAW_CHECK_CASES_DOMAIN_H_
#define THAW_CHECK_CASES_DOMAIN_H_

#include <map>
#include <string>
#include <vector>

#include "thaw/check/cases/sampler.h"

namespace thaw::check {

// Every value of each integer scalar that has few, in as many combinations as are affordable.
std::vector<std::string> PlanSmallDomains(const Sampler& sampler, std::vector<Recipe>& plan);

// Each tensor that may be absent, both ways; lists of 0, 1, 2 and many entries, and of the ends of
// their domains; and many values for an op that takes only numbers.
std::vector<std::string> PlanArguments(const Sampler& sampler, std::vector<Recipe>& plan);

// Both ends of each entry of `domain`, or else the nearest that can be reached.
std::vector<std::string> PlanDomainEnds(const Sampler& sampler, std::vector<Recipe>& plan);

// The same for the ends that depend on the sample, such as that of `index: [0, V - 1]`.
std::vector<std::string> PlanComputedEnds(const Sampler& sampler, std::vector<Recipe>& plan);

// Appends `recipe` with its own shape or, if the op refuses that, with one that suits what is
// pinned.
Sampler::Sketch AddPinned(const Sampler& sampler, Recipe recipe, std::vector<Recipe>& plan);

// A number for one of the sentences. An integer has all its digits.
std::string Spell(internal::Number x);

// Those of Sketch::refusals that stopped a good share of the attempts, the commonest first.
std::string MainReasons(const std::map<std::string, int>& refusals);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_DOMAIN_H_
