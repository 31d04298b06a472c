// The encodings are those of Intel's Software Developer's Manual, volume 2, chapter 2 and appendix
// A.

#include "thaw/check/run/operands.h"

#include <cstring>
#include <string_view>

namespace thaw::check {
namespace {

constexpr int kStackPointer = 4;
constexpr int kFramePointer = 5;

bool IsAmong(int byte, std::string_view bytes) {
  return bytes.find(static_cast<char>(byte)) != std::string_view::npos;
}

class InstructionReader {
 public:
  explicit InstructionReader(const std::byte* instruction) : next_(instruction) {
    opcode_ = Byte();
    for (; IsAmong(opcode_, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"); opcode_ = Byte()) {
      is_short_ |= opcode_ == 0x66;
    }
    if ((opcode_ & 0xf0) == 0x40) {
      rex_ = opcode_;
      opcode_ = Byte();
    }
    if (opcode_ == 0x0f) {
      opcode_ = Byte();
      map_ = opcode_ == 0x38 ? 2 : opcode_ == 0x3a ? 3 : 1;
      if (map_ > 1) opcode_ = Byte();
    } else if (IsAmong(opcode_, "\xc5\xc4\x62")) {  // VEX in two and three bytes, and EVEX.
      map_ = opcode_ == 0xc5 ? 1 : static_cast<int>(*next_) & 7;
      next_ += opcode_ == 0xc5 ? 1 : opcode_ == 0xc4 ? 2 : 3;
      opcode_ = Byte();
    }
  }

  Operands Read() {
    if (!HasModrm()) {
      const int bytes = ImmediateBytes(0);
      return bytes == 0 ? Operands() : Operands{Signed(bytes)};
    }
    const int modrm = Byte();
    const int mode = modrm >> 6;
    const bool is_relative = mode == 0 && (modrm & 7) == 5;
    const int base = (mode != 3 && (modrm & 7) == 4 ? Byte() : modrm) & 7;
    const int64_t offset = Signed(mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
    const int bytes = ImmediateBytes(modrm >> 3 & 7);
    const int64_t immediate = Signed(bytes);
    const bool is_lea = map_ == 0 && opcode_ == 0x8d;
    const bool is_on_stack = (rex_ & 1) == 0 && !is_relative &&
                             (base == kStackPointer || (base == kFramePointer && is_lea));
    Operands operands = {.data = is_relative ? next_ + offset : nullptr, .takes_address = is_lea};
    // A vector instruction's immediate is a mode or a pattern of lanes.
    if (bytes > 0 && map_ == 0 && !(mode == 3 && is_on_stack)) operands.immediate = immediate;
    // A test for a range starts by taking its low end away.
    if (is_lea && !is_relative && !is_on_stack && offset < 0) operands.immediate = offset;
    return operands;
  }

 private:
  int Byte() { return static_cast<int>(*next_++); }

  int64_t Signed(int bytes) {
    if (bytes == 0) return 0;
    uint64_t bits = 0;
    std::memcpy(&bits, next_, bytes);
    next_ += bytes;
    const int spare = 64 - 8 * bytes;
    return static_cast<int64_t>(bits << spare) >> spare;
  }

  bool HasModrm() const {
    if (map_ > 1) return true;
    if (map_ == 1) {
      return (opcode_ >= 0x10 && opcode_ <= 0x17) || (opcode_ >= 0x28 && opcode_ <= 0x2f) ||
             (opcode_ >= 0x40 && opcode_ <= 0x76) || (opcode_ >= 0x7c && opcode_ <= 0x7f) ||
             (opcode_ >= 0xc2 && opcode_ <= 0xc6) || opcode_ >= 0xd0;
    }
    return (opcode_ < 0x40 && (opcode_ & 7) < 4) || (opcode_ >= 0x80 && opcode_ <= 0x8d) ||
           (opcode_ >= 0xd8 && opcode_ <= 0xdf) || IsAmong(opcode_, "\x63\x69\x6b\xc6\xc7\xf7");
  }

  // `extension` is the part of ModRM that tells apart the instructions of one opcode.
  int ImmediateBytes(int extension) const {
    if (map_ == 1) return IsAmong(opcode_, "\x70\x71\x72\x73\xc2\xc4\xc5\xc6") ? 1 : 0;
    if (map_ > 1) return map_ == 3 ? 1 : 0;
    const int full = is_short_ ? 2 : 4;
    if (opcode_ < 0x40) return (opcode_ & 7) == 4 ? 1 : (opcode_ & 7) == 5 ? full : 0;
    if (opcode_ >= 0xb8 && opcode_ <= 0xbf) return (rex_ & 8) != 0 ? 8 : full;
    if (IsAmong(opcode_, "\x6b\x80\x83\xa8\xc6")) return 1;
    return IsAmong(opcode_, "\x69\x81\xa9\xc7") || (opcode_ == 0xf7 && extension == 0) ? full : 0;
  }

  const std::byte* next_;
  int map_ = 0;  // 1 after the escape 0F, 2 after 0F 38, 3 after 0F 3A.
  int opcode_ = 0;
  int rex_ = 0;
  bool is_short_ = false;
};

}  // namespace

Operands DecodeOperands(const std::byte* instruction) {
  return InstructionReader(instruction).Read();
}

}  // namespace thaw::check
