#include "thaw/check/run/operands.h"

#include <gtest/gtest.h>

#include <string_view>

namespace thaw::check {
namespace {

using namespace std::string_view_literals;

const std::byte* Start(std::string_view code) {
  return reinterpret_cast<const std::byte*>(code.data());
}

// The bytes are those that the GNU assembler gives.

TEST(Operands, GivesImmediatesWithTheirSigns) {
  const std::pair<std::string_view, std::optional<int64_t>> cases[] = {
      {"\x48\x81\xfa\x87\x0e\x00\x00"sv, 3719},                     // cmp $3719, %rdx
      {"\x83\x7c\x24\x08\xfb"sv, -5},                               // cmpl $-5, 8(%rsp)
      {"\x66\x3d\x00\x7c"sv, 0x7c00},                               // cmp $0x7c00, %ax
      {"\xb8\x00\x00\xc0\x3f"sv, 0x3fc00000},                       // mov $0x3fc00000, %eax
      {"\x48\xb8\x01\x00\x00\x00\x02\x00\x00\x00"sv, 0x200000001},  // movabs $0x200000001, %rax
      {"\x8d\x46\x9c"sv, -100},                                     // lea -100(%rsi), %eax
      {"\x48\x8d\x45\x9c"sv, std::nullopt},                         // lea -100(%rbp), %rax
      {"\x48\x81\xec\x00\x10\x00\x00"sv, std::nullopt},             // sub $4096, %rsp
      {"\x0f\xc6\xc0\x1b"sv, std::nullopt},                         // shufps $27, %xmm0, %xmm0
      {"\xe8\x10\x00\x00\x00"sv, std::nullopt},                     // call
  };
  for (const auto& [code, immediate] : cases) {
    EXPECT_EQ(DecodeOperands(Start(code)).immediate, immediate) << ::testing::PrintToString(code);
  }
}

TEST(Operands, CountsDataFromTheEndOfTheInstruction) {
  for (const std::string_view code : {
           "\xf3\x0f\x10\x05\x00\x00\x00\x00"sv,              // movss (%rip), %xmm0
           "\x0f\xc2\x05\x00\x00\x00\x00\x01"sv,              // cmpltps (%rip), %xmm0
           "\xc4\xe2\x7d\x18\x05\x00\x00\x00\x00"sv,          // vbroadcastss (%rip), %ymm0
           "\xc5\xfc\x58\x05\x00\x00\x00\x00"sv,              // vaddps (%rip), %ymm0, %ymm0
           "\x62\xf1\x7c\x58\xc2\x0d\x00\x00\x00\x00\x01"sv,  // vcmpltps (%rip){1to16}, %zmm0, %k1
           "\x81\x3d\x00\x00\x00\x00\x87\x0e\x00\x00"sv,      // cmpl $3719, (%rip)
       }) {
    const Operands operands = DecodeOperands(Start(code));
    EXPECT_EQ(operands.data, Start(code) + code.size()) << ::testing::PrintToString(code);
    EXPECT_FALSE(operands.takes_address);
  }
}

}  // namespace
}  // namespace thaw::check
