// Messages as bytes. Both ends are the same program, so the bytes have no format of their own.

#ifndef THAW_CHECK_RUN_WIRE_H_
#define THAW_CHECK_RUN_WIRE_H_

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "thaw/check/run/sweep_protocol.h"
#include "thaw/check/run/timing_protocol.h"

namespace thaw::check {

using Request = std::variant<Inquiry, KernelRequest, HookRequest, ConditionRequest, TimingRequest,
                             CopyRequest, SurveyRequest, GpuRequest, EntryRequest, HarvestRequest,
                             ImportRequest, SourcesRequest, ExportRequest, SweepRequest>;

// Walks a message. `Derived` moves the bytes, in one direction or the other.
template <typename Derived>
class Coder {
 public:
  template <typename... Ts>
  void operator()(Ts&... values) {
    (Code(values), ...);
  }

 private:
  void Bytes(void* data, size_t size) {
    if (size > 0) static_cast<Derived*>(this)->Move(data, size);
  }

  template <typename T>
  T Exchange(T value) {
    Code(value);
    return value;
  }

  template <typename T>
  void Code(T& value) {
    if constexpr (requires { value.Fields(*this); }) {
      value.Fields(*this);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      Bytes(&value, sizeof(T));
    } else {
      const size_t size = Exchange(value.size());
      if constexpr (Derived::kReads) value = T(size, typename std::decay_t<decltype(value[0])>());
      for (auto& element : value) Code(element);
    }
  }

  template <typename T>
  void Code(std::optional<T>& value) {
    if (Exchange(value.has_value())) Code(value ? *value : value.emplace());
  }

  template <typename... Ts>
  void Code(std::variant<Ts...>& value) {
    const size_t index = Exchange(value.index());
    size_t i = 0;
    ((i++ == index ? CodeAlternative<Ts>(value) : void()), ...);
  }

  // A worker makes its own generators.
  template <typename T, typename Variant>
  void CodeAlternative(Variant& value) {
    if constexpr (!std::is_same_v<T, Generator>) {
      if constexpr (Derived::kReads) value.template emplace<T>();
      Code(std::get<T>(value));
    }
  }

  // A worker has no use for the axes.
  void Code(Call& call) {
    (*this)(call.dtype, call.inputs, call.outputs, call.seed, call.offset, call.stretched,
            call.carried);
  }
  void Code(cases::Output& output) {
    (*this)(output.name, output.dtype, output.sizes, output.is_number, output.argument,
            output.decided, output.ignored);
  }
  void Code(cases::Input& input) {
    (*this)(input.blank, input.members);
    if (Derived::kReads || !input.blank) return Code(input.value);
    Exchange<Value>(cases::Outline(input.tensor()->sizes(), input.tensor()->dtype()));
  }
  void Code(cases::Member& member) { (*this)(member.start, member.sizes); }

  void Code(Passing& passing) {
    (*this)(passing.form, passing.layouts, passing.settings, passing.script, passing.pieces);
  }
  void Code(cases::Arrangement& layout) { (*this)(layout.strides, layout.misalignment); }

  // One that is not contiguous is an outline, and goes without its elements.
  void Code(TensorBase& tensor) {
    const Dims sizes = Exchange(Derived::kReads ? Dims() : Dims(tensor.sizes()));
    const Dtype dtype = Exchange(Derived::kReads ? Dtype() : tensor.dtype());
    const bool whole = Exchange(!Derived::kReads && tensor.is_contiguous());
    if constexpr (Derived::kReads) {
      tensor = whole ? TensorBase::empty(sizes, dtype) : cases::Outline(sizes, dtype);
    }
    if (whole) Bytes(tensor.data_ptr(), tensor.numel() * tensor.element_size());
  }
};

class Encoder : public Coder<Encoder> {
 public:
  static constexpr bool kReads = false;

  // The message with its length in front. The view lasts until the next call.
  template <typename T>
  std::string_view Encode(const T& message) {
    bytes_.assign(sizeof(uint64_t), '\0');
    (*this)(const_cast<T&>(message));  // One walk serves both ways, and this way it only reads.
    const uint64_t length = bytes_.size() - sizeof(length);
    std::memcpy(bytes_.data(), &length, sizeof(length));
    return bytes_;
  }

  void Move(const void* data, size_t size) { bytes_.append(static_cast<const char*>(data), size); }

 private:
  std::string bytes_;
};

class Decoder : public Coder<Decoder> {
 public:
  static constexpr bool kReads = true;

  // `bytes` follow the length.
  template <typename T>
  static T Decode(std::string_view bytes) {
    Decoder decoder;
    decoder.bytes_ = bytes;
    T message{};
    decoder(message);
    return message;
  }

  void Move(void* data, size_t size) {
    THAW_CHECK(size <= bytes_.size(), "a worker's message is cut short");
    std::memcpy(data, bytes_.data(), size);
    bytes_.remove_prefix(size);
  }

 private:
  std::string_view bytes_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_WIRE_H_
