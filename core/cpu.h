// How much of the processor and its memory kernels may use.

#ifndef THAW_CORE_CPU_H_
#define THAW_CORE_CPU_H_

#include <cstdint>
#include <string_view>

namespace thaw {

// Instruction sets, in rising order. kAvx2 is x86-64-v3 with AES and CLMUL; kAvx512 adds
// AVX-512 F, CD, VL, DQ and BW.
enum class Isa : uint8_t { kBaseline, kAvx2, kAvx512 };

// "baseline", "avx2" or "avx512".
std::string_view to_string(Isa isa);

// The best instruction set that this processor has.
Isa supported_isa();

// The instruction set that kernels use: the best one not above the ceiling, nor above the cap of
// the op that this thread is running. A kernel asks once, before it starts other threads.
Isa current_isa();

// Sets the ceiling for the whole process, in place of THAW_ISA.
void set_isa_ceiling(Isa isa);

// The most threads that one call uses: THAW_NUM_THREADS, or else OMP_NUM_THREADS, or else as many
// cores as the process's affinity mask and its cgroup's quota allow.
int num_threads();

// Sets num_threads() for the whole process.
void set_num_threads(int count);

// Gives back the memory of freed CPU tensors, of which up to 512 MiB are kept for new ones.
void empty_cache();

namespace internal {

// Keeps this thread's current_isa() at or below `cap` while it is in scope.
class IsaCap {
 public:
  explicit IsaCap(Isa cap);
  IsaCap(const IsaCap&) = delete;
  IsaCap& operator=(const IsaCap&) = delete;
  ~IsaCap();

 private:
  Isa outer_;
};

// Puts both settings back when it goes out of scope.
class CpuSettingsGuard {
 public:
  CpuSettingsGuard() = default;
  CpuSettingsGuard(const CpuSettingsGuard&) = delete;
  CpuSettingsGuard& operator=(const CpuSettingsGuard&) = delete;
  ~CpuSettingsGuard() {
    set_isa_ceiling(isa_);
    set_num_threads(threads_);
  }

 private:
  Isa isa_ = current_isa();
  int threads_ = num_threads();
};

}  // namespace internal
}  // namespace thaw

#endif  // THAW_CORE_CPU_H_
