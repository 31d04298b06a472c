#include "thaw/check/oracle/truths.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace thaw::check {
namespace {

// Of the arguments, and of the sizes that a kernel has decided.
size_t HashOf(const Sample& sample) {
  size_t hash = sample.seed;
  const auto add = [&](const auto* data, size_t count) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), count * sizeof(*data));
    hash = (hash ^ std::hash<std::string_view>()(bytes)) * 0x9e3779b97f4a7c15 + (hash >> 29);
  };
  for (const Input& input : sample.inputs) {
    const size_t kind = input.value.index();
    add(&kind, 1);
    for (const cases::Member& member : input.members.value_or(cases::Members())) {
      add(member.sizes.data(), member.sizes.size());
    }
    if (const TensorBase* tensor = input.tensor()) {
      add(tensor->sizes().data(), tensor->dim());
      if (!input.blank)
        add(static_cast<const char*>(tensor->data_ptr()), tensor->numel() * tensor->element_size());
    }
    if (const auto* flag = std::get_if<bool>(&input.value)) add(flag, 1);
    if (const auto* real = std::get_if<double>(&input.value)) add(real, 1);
    if (const auto* z = std::get_if<Complex128>(&input.value)) add(z, 1);
    if (const auto* reals = std::get_if<std::vector<double>>(&input.value))
      add(reals->data(), reals->size());
    add(internal::IntsOf(input.value).data(), internal::IntsOf(input.value).size());
  }
  for (const Output& output : sample.outputs) add(output.sizes.data(), output.sizes.size());
  return hash;
}

}  // namespace

struct Truths::Entry {
  // The part, the group, the member, and a run's length or else a tier.
  using Key = std::tuple<int, int64_t, int64_t, int64_t>;
  template <typename T>
  using Store = std::map<Key, std::vector<T>>;

  std::mutex mutex;
  std::optional<Returned> returned;
  std::tuple<Store<Ball<double>>, Store<Ball<long double>>, Store<Bounds>> stores;
};

class Truths::Remembering final : public Oracle {
 public:
  Remembering(Truths& truths, std::shared_ptr<Entry> entry, std::shared_ptr<Oracle> source,
              int part)
      : truths_(truths), entry_(std::move(entry)), source_(std::move(source)), part_(part) {
    if (Oracle* other = source_->imaginary()) {
      imaginary_ =
          std::make_unique<Remembering>(truths, entry_, std::shared_ptr<Oracle>(source_, other), 1);
    }
  }

  Bounds At(Position at, int tier) override {
    Bounds bounds;
    Recall(at, tier, &bounds, 1, [&] { bounds = source_->At(at, tier); });
    return bounds;
  }
  Bounds Glance(Position at) override {
    Bounds bounds;
    Recall(at, -1, &bounds, 1, [&] { bounds = source_->Glance(at); });
    return bounds;
  }
  void Over(const Run& run, Ball<double>* to) override {
    Recall(run.start, run.count, to, run.count, [&] { source_->Over(run, to); });
  }
  void Over(const Run& run, Ball<long double>* to) override {
    Recall(run.start, run.count, to, run.count, [&] { source_->Over(run, to); });
  }
  Number Approximate(Position at) override { return source_->Approximate(at); }
  Reliability ReliabilityAt(Position at) override { return source_->ReliabilityAt(at); }
  Oracle* imaginary() override { return imaginary_.get(); }

 private:
  template <typename T, typename Compute>
  void Recall(Position at, int64_t which, T* to, int64_t count, const Compute& compute) {
    constexpr int64_t kBytesOfNode = 112;
    const Entry::Key key = {part_, at.group, at.member, which};
    const std::scoped_lock lock(entry_->mutex);
    auto& store = std::get<Entry::Store<T>>(entry_->stores);
    if (const auto known = store.find(key); known != store.end()) {
      std::copy_n(known->second.begin(), count, to);
      return;
    }
    compute();
    if (truths_.Admits(kBytesOfNode + count * int64_t{sizeof(T)}))
      store[key].assign(to, to + count);
  }

  Truths& truths_;
  std::shared_ptr<Entry> entry_;
  std::shared_ptr<Oracle> source_;
  int part_;
  std::unique_ptr<Oracle> imaginary_;
};

std::shared_ptr<Truths::Entry> Truths::EntryOf(const Sample& sample, int64_t output) {
  const std::pair key(HashOf(sample), output);
  const std::scoped_lock lock(mutex_);
  if (const auto known = entries_.find(key); known != entries_.end()) return known->second;
  const auto entry = std::make_shared<Entry>();
  return Admits(2 * sizeof(Entry)) ? entries_[key] = entry : entry;
}

Consultation Truths::Consult(const Sample& sample, const Invoke& invoke) {
  Consultation consultation = check::Consult(sample, [this, invoke](const Sample& wide) {
    const std::shared_ptr<Entry> entry = EntryOf(wide, -1);
    const std::scoped_lock lock(entry->mutex);
    if (entry->returned) return *entry->returned;
    Returned returned = invoke(wide);
    int64_t bytes = 0;
    for (const TensorBase& output : returned.outputs)
      bytes += output.numel() * output.element_size();
    if (Admits(bytes)) entry->returned = returned;
    return returned;
  });
  if (!consultation.oracle || sample.op->reference_call) return consultation;
  consultation.oracle = [this, make = consultation.oracle](Formulas& formulas) {
    return std::make_unique<Remembering>(
        *this, EntryOf(formulas.sample(), static_cast<int64_t>(formulas.output())), make(formulas),
        0);
  };
  return consultation;
}

}  // namespace thaw::check
