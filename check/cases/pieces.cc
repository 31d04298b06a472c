#include "thaw/check/cases/pieces.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <string>

#include "thaw/check/oracle/front_value.h"
#include "thaw/check/run/random.h"

namespace thaw::check {
namespace {

using Cuts = std::vector<int64_t>;

// About how many pieces a trial may have: most trials, and the one in kOddsOfManyPieces samples
// that has many. A piece on a GPU waits for the device.
constexpr int64_t kUsualPieces = 64;
constexpr int64_t kManyPiecesOnCpu = 4096;
constexpr int64_t kManyPiecesOnGpu = 1024;
constexpr int kOddsOfManyPieces = 4;

// A larger sample is cut in only one way, since each way copies it several times.
constexpr int64_t kLargestCutEveryWay = 100000;

// How far a length is stretched in search of one that `requires` allows, such as whole blocks.
constexpr int64_t kLargestBlock = 512;

std::set<std::string> CutSizes(std::span<const spec::Row> rows) {
  std::set<std::string> names;
  for (const spec::Row& row : rows) {
    for (const spec::Implementation& side : row.sides) names.insert(side.binding.chunks);
  }
  names.erase("");
  return names;
}

bool TakesPiece(const Sample& whole, const std::string& size, int64_t length) {
  const spec::Op& op = *whole.op;
  if (op.requirements.empty()) return true;
  Sample piece = whole;
  piece.symbols[size] = length;
  for (size_t i = 0; i < piece.inputs.size(); ++i) {
    const spec::Argument& argument = op.arguments[i];
    Input& input = piece.inputs[i];
    if (argument.name == size) input.value = length;
    const std::optional<int> dim = DimensionOf(argument.shape.value_or(spec::Shape()), size);
    if (!dim || input.tensor() == nullptr || (op.axis && op.HasAxis(argument.name))) continue;
    input.value = input.tensor()->narrow(*dim, 0, length);
  }
  return std::ranges::all_of(op.requirements, [&](const spec::Requirement& requirement) {
    const std::optional<internal::Real> holds = FrontValue(piece, requirement.condition);
    return holds && *holds;
  });
}

// Empty, single and odd pieces, between which longer ones keep the number down.
Cuts ShortCuts(int64_t total, Random& random) {
  constexpr std::array<int64_t, 7> kShort = {0, 1, 1, 2, 3, 5, 7};
  Cuts lengths(random.Between(2, 4));
  for (int64_t& length : lengths) length = random.Pick(kShort);
  const int64_t stride = total / kUsualPieces * std::ssize(lengths);
  lengths.push_back(stride + random.Between(1, 3));
  return lengths;
}

// One more, one less or just as many as a vector or a block holds, and then a single element that
// moves the next piece off its boundary.
Cuts CutsAroundWidths(int64_t total, Random& random) {
  const auto most = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(total | 2))) - 1;
  const auto least =
      static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(total / kUsualPieces)));
  const int64_t width = int64_t{1}
                        << random.Between(std::min(std::max<int64_t>(least, 2), most), most);
  Cuts lengths = {width + random.Between(-1, 1)};
  if (random.OneIn(2)) lengths.insert(lengths.end(), {1, width + random.Between(-1, 1)});
  return lengths;
}

// Anywhere, or right at an end, and now and then with an empty piece there.
Cuts OneCut(int64_t total, Random& random) {
  const std::array<int64_t, 5> places = {0, 1, total - 1, total, random.Between(0, total)};
  const int64_t place = std::clamp<int64_t>(random.Pick(places), 0, total);
  return random.OneIn(3) ? Cuts{place, 0, total - place} : Cuts{place, total - place};
}

}  // namespace

bool CanBeCut(const Sample& sample, std::span<const int64_t> lengths) {
  if (lengths.empty()) return true;
  for (const std::string& size : CutSizes(sample.op->rows)) {
    std::set<int64_t> made;
    int64_t left = sample.symbols.at(size);
    for (int64_t index = 0; const auto length = PieceLength(lengths, index, left); ++index) {
      const bool is_new = made.insert(*length).second;
      if (index == kMostPieces || (is_new && !TakesPiece(sample, size, *length))) return false;
      left -= *length;
    }
  }
  return !sample.stretched;
}

void AddTrialsInPieces(const Sample& sample, const spec::Row& row, Isa best,
                       std::vector<Trial>& trials) {
  for (const std::string& size : CutSizes({&row, 1})) {
    const int64_t total = sample.symbols.at(size);
    Random random = Random(sample.seed).Fork("pieces");
    std::vector<Cuts> ways = {ShortCuts(total, random), CutsAroundWidths(total, random),
                              OneCut(total, random)};
    const int64_t many = row.backend == Backend::kCpu ? kManyPiecesOnCpu : kManyPiecesOnGpu;
    if (total > 1 && (total <= kUsualPieces || sample.index % kOddsOfManyPieces == 0 ||
                      (total >= many / 2 && total <= many))) {
      ways.push_back({((total - 1) / many + 1) | 1});
    }
    if (sample.size() > kLargestCutEveryWay) ways = {ways[sample.index % std::ssize(ways)]};
    for (Cuts& lengths : ways) {
      for (int64_t& length : lengths) {
        const int64_t most = std::min(total, length + kLargestBlock);
        while (length < most && !TakesPiece(sample, size, length)) ++length;
      }
      if (!CanBeCut(sample, lengths)) continue;
      const auto isa =
          random.OneIn(2) ? best : static_cast<Isa>(random.Between(0, static_cast<int>(best)));
      Trial& trial = trials.emplace_back(Trial::Plain(sample, isa));
      trial.pieces = std::move(lengths);
      if (random.OneIn(2)) trial.settings.guard = cases::Guard::kEnd;
      if (random.OneIn(2)) trial.settings.poison = cases::Poison::kNumber;
    }
  }
}

}  // namespace thaw::check
