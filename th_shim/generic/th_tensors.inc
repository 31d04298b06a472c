template <>
inline const thaw::th_shim::TensorType& thaw::th_shim::TypeOf<THTensor>() {
  static constexpr TensorType kType = {
      .dtype = kDtypeOf<scalar_t>,
      .parts = [](const void* erased) -> TensorType::Parts {
        const auto* tensor = static_cast<const THTensor*>(erased);
        return {&tensor->shape, tensor->storage->data, Backend::kCpu,
                tensor->storage->refcount > 1};
      },
      .member = [](const void* list, int64_t index) -> void* {
        return static_cast<THTensor* const*>(list)[index];
      },
      .resize =
          [](void* tensor, IntArrayRef sizes) {
            THTensor_(resizeNd)(static_cast<THTensor*>(tensor), static_cast<int>(sizes.size()),
                                sizes.data(), nullptr);
          },
      .clone = [](void* tensor) -> void* {
        return THTensor_(newClone)(static_cast<THTensor*>(tensor));
      },
      .free = [](void* tensor) { THTensor_(free)(static_cast<THTensor*>(tensor)); }};
  return kType;
}
