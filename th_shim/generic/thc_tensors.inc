template <>
inline const thaw::th_shim::TensorType& thaw::th_shim::TypeOf<THCTensor>() {
  static constexpr TensorType kType = {
      .dtype = kDtypeOf<scalar_t>,
      .parts = [](const void* erased) -> TensorType::Parts {
        const auto* tensor = static_cast<const THCTensor*>(erased);
        const THCStorage& storage = *tensor->storage;
        return {&tensor->shape, storage.data, DeviceOf(storage.data, storage.device),
                storage.refcount > 1};
      },
      .member = [](const void* list, int64_t index) -> void* {
        return static_cast<THCTensor* const*>(list)[index];
      },
      .resize =
          [](void* tensor, IntArrayRef sizes) {
            THCTensor_(resizeNd)(nullptr, static_cast<THCTensor*>(tensor),
                                 static_cast<int>(sizes.size()), sizes.data(), nullptr);
          },
      .clone = nullptr,
      .free = nullptr};
  return kType;
}
