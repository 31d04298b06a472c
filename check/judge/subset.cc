#include "thaw/check/judge/subset.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "thaw/check/judge/terms.h"
#include "thaw/check/oracle/work.h"
#include "thaw/check/run/random.h"
#include "thaw/core/parts.h"

namespace thaw::check {
namespace {

// The oracle's work on one output of one sample, in its unit of about a nanosecond. Between these
// limits it gets a share of what the whole would take, so that larger cases still get more.
constexpr double kLeastAffordable = 1e8;
constexpr double kMostAffordable = 6e8;
constexpr double kAffordableShare = 0.125;
// With one side there is no comparison to point at a wrong element, nor a legacy to wait for.
constexpr double kAffordableAlone = 4e9;
// A result by itself misses the cache where its neighbours would not.
constexpr double kCostOfScattering = 4;
constexpr int64_t kFewestChosen = 256;

// Why an element may be the one to judge in its band.
enum Ground : uint8_t { kApart, kApartForItsSize, kLarge, kSmall, kGrounds };

using Suspicion = std::array<double, kGrounds>;

// The results, with one or two real parts for each element.
class Spread {
 public:
  explicit Spread(const std::vector<TensorBase>& results)
      : parts_(internal::PartsIn(results[0].dtype())),
        format_(internal::DtypeInfo::Of(internal::PartsOf(results[0]).dtype())) {
    for (const TensorBase& result : results) {
      data_.push_back(static_cast<const std::byte*>(result.data_ptr()));
    }
  }

  Suspicion At(int64_t element) const {
    double apart = 0;
    double large = 0;
    for (int64_t part = element * parts_; part < (element + 1) * parts_; ++part) {
      const int64_t offset = part * format_.size;
      const Number x = format_.load(data_[0] + offset);
      large = std::max(large, Magnitude(x));
      for (size_t i = 1; i < data_.size(); ++i) {
        if (std::memcmp(data_[0] + offset, data_[i] + offset, format_.size) == 0) continue;
        const Number y = format_.load(data_[i] + offset);
        if (!std::isnan(x) || !std::isnan(y)) apart = std::max({apart, Magnitude(x - y), kZeros});
      }
    }
    // This share is below 1 for numbers of one sign, and is highest for the furthest apart.
    const double share = apart == 0 || std::isinf(apart) ? apart : apart / (large + apart);
    return {apart, share, large, 1 / large};
  }

 private:
  static constexpr double kZeros = 0x1p-1022;  // How far apart those of different signs are.

  static double Magnitude(Number x) {
    return std::isnan(x) ? INFINITY : static_cast<double>(std::fabs(x));
  }

  int64_t parts_;
  const internal::DtypeInfo& format_;
  std::vector<const std::byte*> data_;
};

class Chooser {
 public:
  Chooser(const Dims& sizes, int64_t count, Random random)
      : sizes_(sizes), count_(count), random_(random), chosen_(Product(sizes)) {
    constexpr int64_t kFewestBands = 16;
    const int64_t rank = std::ranges::count_if(sizes, [](int64_t size) { return size > 1; });
    const int64_t most =
        std::max(count / (kGrounds + 1) / std::max<int64_t>(rank, 1), kFewestBands);
    for (const int64_t size : sizes) widths_.push_back((size + most - 1) / most);
  }

  void AddSuspects(const Spread& spread) {
    struct Band {
      Suspicion highest = {};
      std::array<int64_t, kGrounds> where = {};
    };
    std::vector<std::vector<Band>> bands;
    for (size_t d = 0; d < sizes_.size(); ++d) bands.emplace_back(BandsIn(d));
    Dims index(sizes_.size());
    for (int64_t element = 0; element < std::ssize(chosen_); ++element) {
      const Suspicion suspicion = spread.At(element);
      for (size_t d = 0; d < sizes_.size(); ++d) {
        Band& band = bands[d][widths_[d] == 1 ? index[d] : index[d] / widths_[d]];
        for (size_t ground = 0; ground < kGrounds; ++ground) {
          if (suspicion[ground] <= band.highest[ground]) continue;
          band.highest[ground] = suspicion[ground];
          band.where[ground] = element;
        }
      }
      for (size_t d = sizes_.size(); d-- > 0;) {
        if (++index[d] < sizes_[d]) break;
        index[d] = 0;
      }
    }
    for (const std::vector<Band>& dimension : bands) {
      for (const Band& band : dimension) {
        for (const int64_t element : band.where) chosen_[element] = true;
      }
    }
  }

  void AddCorners() {
    constexpr size_t kMostRank = 8;  // Of more dimensions, the leading ones stay at their start.
    const size_t rank = std::min(sizes_.size(), kMostRank);
    for (uint64_t corner = 0; corner < uint64_t{1} << rank; ++corner) {
      Add([&](size_t d) {
        const size_t bit = sizes_.size() - 1 - d;
        return bit < rank && (corner >> bit & 1) != 0 ? sizes_[d] - 1 : 0;
      });
    }
  }

  // The shrinker cuts a dimension at either end, so the element is as far as it was from one.
  void AddWatched(const cases::Watched& watched) {
    if (watched.index.size() != sizes_.size()) return;
    Add([&](size_t d) { return watched.index[d]; });
    if (watched.sizes.size() != sizes_.size()) return;
    Add([&](size_t d) { return watched.index[d] - (watched.sizes[d] - sizes_[d]); });
  }

  // None of this depends on the results, so every run of the sample has these.
  void AddSeamsAndChance() {
    constexpr int64_t kRun = 8;  // Neighbours cost the oracle little more than one does.
    int64_t left = count_;
    for (size_t along = 0; along < sizes_.size(); ++along) {
      for (int64_t band = 0; band < BandsIn(along); ++band, left -= kGrounds + 1) {
        const int64_t place = band * widths_[along] + random_.Below(widths_[along]);
        Add([&](size_t d) { return d == along ? place : LikelyFault(sizes_[d]); });
      }
    }
    left = std::max(left, count_ / 4);
    for (int64_t i = 0; i < left / 2; ++i) Add([&](size_t d) { return LikelyFault(sizes_[d]); });
    for (int64_t i = 0; i < left / 2; i += kRun) {
      const int64_t start = random_.Below(std::ssize(chosen_));
      std::fill_n(chosen_.begin() + start, std::min(kRun, std::ssize(chosen_) - start), true);
    }
  }

  std::vector<bool> Finish() && { return std::move(chosen_); }

 private:
  int64_t BandsIn(size_t d) const { return (sizes_[d] + widths_[d] - 1) / widths_[d]; }

  // An edge, a place beside a multiple of a power of two, one in the last tile, or any.
  int64_t LikelyFault(int64_t size) {
    const int64_t tile = int64_t{1} << random_.Below(std::bit_width(static_cast<uint64_t>(size)));
    const int64_t last_seam = (size - 1) / tile * tile;
    switch (random_.Below(4)) {
      case 0:
        return random_.OneIn(2) ? 0 : size - 1;
      case 1: {
        const int64_t seam = random_.Below(last_seam / tile + 1) * tile;
        return seam - random_.Below(2);
      }
      case 2:
        return random_.Between(last_seam - 1, size - 1);
      default:
        return random_.Below(size);
    }
  }

  // A place that is outside its dimension stands for the nearer end.
  template <typename Place>
  void Add(const Place& place) {
    int64_t offset = 0;
    for (size_t d = 0; d < sizes_.size(); ++d) {
      offset = offset * sizes_[d] + std::clamp<int64_t>(place(d), 0, sizes_[d] - 1);
    }
    chosen_[offset] = true;
  }

  const Dims& sizes_;
  int64_t count_;
  Random random_;
  Dims widths_;  // Of the bands, by dimension.
  std::vector<bool> chosen_;
};

}  // namespace

std::optional<int64_t> AffordableResults(const Sample& sample, size_t output,
                                         const Ledger& ledger) {
  if (Product(sample.outputs[output].sizes) <= 2 * kFewestChosen ||
      sample.op->kind != spec::Kind::kCustom || sample.stretched || !Load::Of(sample).is_nested()) {
    return std::nullopt;
  }
  const Work work = WorkOfOutput(sample, output, ClausesOf(ledger, output));
  const double total = work.total();
  // The bound on rounding is a formula too, and a longer one.
  const double price = ledger.row().has_contract(spec::Contract::Kind::kAuto) ? 3 : 1;
  const double affordable =
      (ledger.row().sides.size() > 1
           ? std::clamp(kAffordableShare * total, kLeastAffordable, kMostAffordable)
           : kAffordableAlone) /
      price;
  // Every row is visited somewhere, so what the results share is paid for in any case.
  const double count = std::max(affordable / (kCostOfScattering * std::max(work.each, 1.0)),
                                static_cast<double>(kFewestChosen));
  if (total <= affordable || 2 * work.Of(kCostOfScattering * count) > total) return std::nullopt;
  return static_cast<int64_t>(count);
}

std::vector<bool> ChooseSubset(const Sample& sample, size_t output,
                               const std::vector<TensorBase>& results, int64_t count) {
  const Output& out = sample.outputs[output];
  Chooser chooser(out.sizes, count, Random(sample.seed).Fork(out.name));
  chooser.AddSuspects(Spread(results));
  chooser.AddCorners();
  if (sample.watched && sample.watched->output == out.name) chooser.AddWatched(*sample.watched);
  chooser.AddSeamsAndChance();
  return std::move(chooser).Finish();
}

void Watch(Lead& lead, const Ledger& ledger) {
  Sample& sample = lead.sample;
  const Site& site = lead.finding.site;
  const auto output = std::ranges::find(sample.outputs, site.output, &Output::name);
  sample.watched.reset();
  if (site.index && output != sample.outputs.end() && lead.charge.symptom != Symptom::kEnsures &&
      AffordableResults(sample, output - sample.outputs.begin(), ledger)) {
    sample.watched = {site.output, *site.index, output->sizes};
  }
}

}  // namespace thaw::check
