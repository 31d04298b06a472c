#include "thaw/th_shim/entry.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "thaw/core/cpu.h"
#include "thaw/core/overlap.h"
#include "thaw/dispatch/boxed.h"
#include "thaw/ops/bridge/th.h"
#include "thaw/th_shim/failure.h"
#include "thaw/th_shim/results.h"

extern "C" const thaw::internal::Library* thaw_get_library_thaw();

namespace thaw::th_shim {
namespace {

using internal::Form;
using internal::Type;
using Use = Slot::Use;

// An old program chooses its threads with THSetNumThreads or OMP_NUM_THREADS.
void FollowThreadSettings() {
  static const bool follow_openmp =
      std::getenv("OMP_NUM_THREADS") != nullptr && std::getenv("THAW_NUM_THREADS") == nullptr;
  if (!follow_openmp && THGetThreadSettings()->numThreads == 0) return;
  if (const int wanted = THGetNumThreads(); wanted != num_threads()) set_num_threads(wanted);
}

bool SameState(const THGenerator& a, const THGenerator& b) {
  return a.next == b.next && a.hasSpareNormal == b.hasSpareNormal &&
         std::ranges::equal(a.state, b.state);
}

// A Generator that draws from TH's. A legacy kernel continues its very stream, and a native one is
// seeded with its next two words.
class Draws {
 public:
  explicit Draws(THGenerator* source)
      : source_(source), past_seed_(*source), generator_(THRandom_random64(&past_seed_)) {
    generator_.engine<th::Mt19937>()->state = *source;
  }

  const Generator& generator() const { return generator_; }

  // Advances TH's by what was drawn.
  void Commit() const {
    const auto legacy = generator_.engine<th::Mt19937>();
    *source_ = SameState(legacy->state, *source_) ? past_seed_ : legacy->state;
  }

 private:
  THGenerator* source_;
  THGenerator past_seed_;
  Generator generator_;
};

// One call, from TH's operands to the op's arguments and back.
class Translation {
 public:
  Translation(const Entry& entry, std::span<const Operand> operands)
      : entry_(entry),
        op_(*thaw_get_library_thaw()->ops[entry.op]),
        operands_(operands),
        values_(op_.parameters.size()),
        results_(std::max<size_t>(op_.results.size(), 1)) {}
  Translation(const Translation&) = delete;
  Translation& operator=(const Translation&) = delete;
  ~Translation() { th::ThisThreadsCaller() = {}; }

  Operand Run() {
    th::ThisThreadsCaller() = {};
    const std::optional<size_t> out = PlaceOf(&Slot::result, 0);
    const Operand& self = operands_[PlaceOf(&Slot::argument, 0).value()];
    // TH checked a fill's parameters as it drew, and so not at all for an empty tensor.
    if (op_.results.empty() && self.View().numel() == 0) return 0;
    if (entry_.pairing == Pairing::kElementwise) return RunElementwise(out.value(), self);
    ReadArguments();
    if (!out) return RunForNumber();
    if (operands_[*out].pointer == self.pointer && entry_.in_place) {
      ForEachInput([&](TensorBase& input) {
        if (&input != &First()) input = internal::ApartFrom(First(), input);
      });
      Dispatch(Form::kInplace);
      return 0;
    }
    RunForTensors();
    return 0;
  }

 private:
  std::optional<size_t> PlaceOf(int Slot::* field, int value) const {
    const auto slot = std::ranges::find(entry_.slots, value, field);
    if (slot == entry_.slots.end()) return std::nullopt;
    return slot - entry_.slots.begin();
  }

  TensorBase& First() { return std::get<TensorBase>(values_[0]); }

  void ForEachInput(const auto& visit) {
    for (Value& value : values_) {
      if (auto* tensor = std::get_if<TensorBase>(&value)) visit(*tensor);
      if (auto* list = std::get_if<TensorList>(&value)) {
        for (TensorBase& member : *list) visit(member);
      }
    }
  }

  Value ReadTensors(size_t place) const {
    const Operand& operand = operands_[place];
    if (op_.parameters[entry_.slots[place].argument].is_list) {
      TensorList list;
      for (int64_t i = 0; i < operands_[place + 1].integer; ++i) {
        Operand member = operand;
        member.pointer = operand.type->member(operand.pointer, i);
        list.push_back(member.View());
      }
      return list;
    }
    const TensorBase tensor = operand.View();
    if (entry_.slots[place].use == Use::kMask) return tensor.to(Dtype::kBool);
    if (entry_.widens) return tensor.to(Dtype::kFloat32);
    return entry_.reduces && tensor.dim() == 0 ? tensor.unsqueeze(0) : tensor;
  }

  Value Read(size_t place) {
    const Operand& operand = operands_[place];
    const internal::Parameter& parameter = op_.parameters[entry_.slots[place].argument];
    switch (entry_.slots[place].use) {
      case Use::kDimension:
        THAW_CHECK(operand.integer >= 0, op_.name, ": dimension ", operand.integer,
                   " out of range");
        break;
      case Use::kBiased:
        return int64_t{operand.integer == 0 ? 1 : 0};
      case Use::kFailure:
        // The legacy kernel still gets p itself, since 1 - (1 - p) can differ from it.
        th::ThisThreadsCaller().parameter = operand.real;
        return operand.real > 0 && 1 - operand.real == 1 ? std::nextafter(1.0, 0.0)
                                                         : 1 - operand.real;
      case Use::kTh:
        return draws_.emplace(operand.as<THGenerator*>()).generator();
      case Use::kState:
        return *operand.as<Generator*>();
      default:
        break;
    }
    if (parameter.type == Type::kTensor) return ReadTensors(place);
    if (parameter.type == Type::kBool) return operand.integer != 0;
    return operand.is_integral ? Value(operand.integer) : Value(operand.real);
  }

  void ReadArguments() {
    for (size_t i = 0; i < values_.size(); ++i) {
      const std::optional<size_t> place = PlaceOf(&Slot::argument, static_cast<int>(i));
      values_[i] = place ? Read(*place) : internal::ParseDefault(op_.parameters[i].default_value);
    }
    if (entry_.pairing == Pairing::kNone) return;
    if (entry_.pairing == Pairing::kFlat) First() = First().reshape({First().numel()});
    const TensorBase first = First();
    ForEachInput([&](TensorBase& input) {
      THAW_CHECK(input.numel() == first.numel(), op_.name, ": inconsistent tensor sizes, with ",
                 first.numel(), " and ", input.numel(), " elements");
      if (input.sizes() != first.sizes()) input = input.reshape(first.sizes());
    });
  }

  void Dispatch(Form form) {
    internal::CallBoxed(op_, form, values_, results_);
    if (draws_) draws_->Commit();
  }

  Operand RunElementwise(size_t out, const Operand& self) {
    const THShape& shape = *self.parts().shape;
    for (size_t place = 0; place < operands_.size(); ++place) {
      const Operand& other = operands_[place];
      if (other.type != nullptr && place != out) THShape_commonCount(&shape, other.parts().shape);
    }
    operands_[out].Resize(IntArrayRef(shape.size, shape.nDimension));
    ReadArguments();
    const TensorBase& result = results_[0] =
        operands_[out].View(entry_.slots[out].use == Use::kMask);
    // TH allowed a source that partly overlaps the result, and the dispatcher does not.
    ForEachInput([&](TensorBase& input) {
      const bool is_result =
          input.dtype() == result.dtype() && internal::SameElements(input, result);
      if (!is_result) input = internal::ApartFrom(result, input);
    });
    Dispatch(Form::kOut);
    return 0;
  }

  void RunForTensors() {
    Lender lender;
    for (size_t place = 0; place < operands_.size() && entry_.may_lend; ++place) {
      if (entry_.slots[place].result < 0 || operands_[place].pointer == nullptr) continue;
      if (!IsRead(operands_[place])) lender.Offer(operands_[place]);
    }
    {
      const internal::MemorySourceGuard guard(&lender);
      Dispatch(Form::kFunction);
    }
    THAW_CHECK(!entry_.keeps_sizes || First().sizes() == results_[0].sizes(), op_.name,
               ": size mismatch, of ", First().sizes(), " and ", results_[0].sizes());
    for (size_t place = 0; place < operands_.size(); ++place) {
      const int result = entry_.slots[place].result;
      if (result >= 0 && operands_[place].pointer != nullptr)
        Deliver(results_[result], operands_[place]);
    }
  }

  bool IsRead(const Operand& result) {
    const TensorBase memory = result.View();
    bool is_read = false;
    ForEachInput([&](const TensorBase& input) { is_read |= internal::MayOverlap(input, memory); });
    return is_read;
  }

  Operand RunForNumber() {
    Dispatch(Form::kFunction);
    if (op_.results.empty()) return 0;
    if (entry_.wide != nullptr) {
      // The call was made in the tensor's own dtype, so that its routes, counters and shadow apply.
      if (const auto unrounded = th::ThisThreadsCaller().unrounded) return *unrounded;
      return entry_.wide(First(), operands_.back().integer == 0 ? 1 : 0);
    }
    const TensorBase number = results_[0].to(Backend::kCpu);
    if (internal::IsIntegral(number.dtype())) return number.to(Dtype::kInt64).item<int64_t>();
    return number.to(Dtype::kFloat64).item<double>();
  }

  const Entry& entry_;
  const internal::OpTable& op_;
  std::span<const Operand> operands_;
  std::vector<Value> values_;
  std::vector<TensorBase> results_;
  std::optional<Draws> draws_;
};

void Rehearse(const Entry& entry, std::span<const Operand> operands, const Original& original) {
  const bool is_fill = thaw_get_library_thaw()->ops[entry.op]->results.empty();
  std::vector<Operand> spares(operands.begin(), operands.end());
  std::vector<std::unique_ptr<void, void (*)(void*)>> clones;
  THGenerator generator;
  for (size_t place = 0; place < spares.size(); ++place) {
    Operand& spare = spares[place];
    const Slot& slot = entry.slots[place];
    if (spare.pointer == nullptr) {
      if (spare.type != nullptr && slot.result <= 0) return;  // TH would crash.
    } else if (slot.use == Use::kTh) {
      generator = *spare.as<THGenerator*>();
      spare.pointer = &generator;
    } else if (slot.result >= 0 || (is_fill && slot.argument == 0)) {
      spare.pointer = clones.emplace_back(spare.type->clone(spare.pointer), spare.type->free).get();
    }
  }
  original.replay(original.function, spares.data());
}

}  // namespace

Operand Run(const Entry& entry, std::span<const Operand> operands, Original original) {
  Operand number = 0;
  Failure failure;
  const auto call = [&] {
    FollowThreadSettings();
    number = Translation(entry, operands).Run();
  };
  if (Attempt(call, failure)) return number;
  if (original.function != nullptr) Attempt([&] { Rehearse(entry, operands, original); }, failure);
  Raise(failure);
}

}  // namespace thaw::th_shim
