#include "thaw/check/listing/listing.h"

#include <algorithm>
#include <initializer_list>
#include <iterator>

#include "thaw/core/error.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

bool BeginsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return text.starts_with(prefix); });
}

std::string_view TakeWord(std::string_view& text) {
  text = internal::Trim(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(word.size());
  return word;
}

std::optional<uint64_t> ParseAddress(std::string_view digits) {
  return internal::ParseNumber<uint64_t>(digits, 16);
}

Listing::Kind KindOf(std::string_view mnemonic, std::string_view callee, bool has_target) {
  using enum Listing::Kind;
  if (mnemonic.starts_with("call")) {
    if (callee == "__sanitizer_cov_trace_pc") return kMark;
    return BeginsWithAny(callee, {"__ubsan_handle_", "__assert_fail", "_gfortran_os_error",
                                  "_gfortran_runtime_error", "__cxa_throw_bad_array_new_length"})
               ? kComplaint
               : kPlain;
  }
  if (mnemonic.starts_with("jmp")) return has_target ? kJump : kComputedJump;
  if (mnemonic.starts_with('j')) return kBranch;
  if (BeginsWithAny(mnemonic, {"ret", "ud", "int3"})) return kReturn;
  return mnemonic.starts_with("nop") ? kFiller : kPlain;
}

}  // namespace

std::string to_string(const Line& line) { return internal::Concat({line.file, ":", line.number}); }

class Listing::Parser {
 public:
  Parser(Listing& listing, const Attribute& attribute) : listing_(listing), attribute_(attribute) {}

  void Read(std::string_view text) {
    std::string_view rest = text;
    const std::string_view first = TakeWord(rest);
    if (first.ends_with(':') && rest.starts_with('\t')) {
      if (const auto at = ParseAddress(first.substr(0, first.size() - 1))) ReadCode(*at, rest);
    } else if (const std::optional<uint64_t> at = ParseAddress(first)) {
      ReadEntry(*at, internal::Trim(rest));
    } else if (text.starts_with('/')) {
      ReadLine(text.substr(0, text.find(" (discriminator")));
    }
  }

 private:
  // "<name>:" starts a function, "R_X86_64_RELATIVE *ABS*+0x1130" is a pointer, and
  // "l O .data 0000000000000010 table" is a variable with its size.
  void ReadEntry(uint64_t at, std::string_view text) {
    if (text.starts_with('<') && text.ends_with(">:")) {
      function_ = &listing_.functions_[at];
      function_->name = text.substr(1, text.size() - 3);
      line_ = -1;
    } else if (const size_t kind = text.find(" O "); kind != text.npos) {
      text.remove_prefix(kind + 2);
      TakeWord(text);
      listing_.variables_[at] = at + ParseAddress(TakeWord(text)).value_or(0);
    } else if (TakeWord(text).ends_with("_RELATIVE")) {
      listing_.pointers_[at] = ParseAddress(text.substr(text.rfind('x') + 1)).value_or(0);
    }
  }

  void ReadLine(std::string_view text) {
    const size_t colon = text.rfind(':');
    const int number = internal::ParseNumber<int>(text.substr(colon + 1)).value_or(0);
    if (const std::optional<Line> line = attribute_(text.substr(0, colon), number)) {
      const auto [known, is_new] = indices_.try_emplace(*line, listing_.lines_.size());
      if (is_new) listing_.lines_.push_back(*line);
      line_ = known->second;
    } else if (line_ >= 0 && listing_.lines_[line_].is_binding) {
      line_ = -1;  // What follows a binding is the adapter's own code.
    }
  }

  // "call 20f0 <name@plt>", or "lea 0x34(%rip),%rdx  # 5d60 <table>".
  void ReadCode(uint64_t at, std::string_view text) {
    if (function_ == nullptr) return;
    std::string_view mnemonic = TakeWord(text);
    function_->locks |= mnemonic == "lock" || mnemonic == "mfence" ||
                        (mnemonic == "xchg" && text.find('(') != text.npos);
    while (BeginsWithAny(mnemonic, {"notrack", "bnd", "rep", "lock", "data16", "addr32", "cs"})) {
      mnemonic = TakeWord(text);
    }
    Instruction instruction = {.at = at, .line = line_};
    std::string_view callee;
    if (const size_t open = text.rfind(" <"); open != text.npos) {
      const std::string_view before = text.substr(0, open);
      instruction.target = ParseAddress(before.substr(before.rfind(' ') + 1)).value_or(0);
      const size_t at_sign = text.find('@', open);
      if (at_sign != text.npos) callee = text.substr(open + 2, at_sign - open - 2);
    }
    if (!callee.empty()) function_->imports.emplace(callee);
    if (BeginsWithAny(callee, {"__cxa_guard_", "__ubsan_handle_shift", "_Zd", "_gfortran_"})) {
      function_->padded_lines.insert(line_);
    }
    instruction.kind = KindOf(mnemonic, callee, instruction.target != 0);
    instruction.has_constant =
        mnemonic == "lea" || text.find('$') != text.npos || text.find("(%rip)") != text.npos;
    function_->code.push_back(instruction);
  }

  Listing& listing_;
  const Attribute& attribute_;
  std::map<Line, int> indices_;
  Function* function_ = nullptr;
  int line_ = -1;
};

Listing::Listing(std::string_view text, const Attribute& attribute) {
  Parser parser(*this, attribute);
  while (!text.empty()) parser.Read(internal::TakeLine(text));
}

const Listing::Function* Listing::FunctionAt(uint64_t address) const {
  auto next = functions_.upper_bound(address);
  if (next == functions_.begin()) return nullptr;
  const Function& function = (--next)->second;
  return !function.code.empty() && address <= function.code.back().at ? &function : nullptr;
}

std::vector<const Listing::Function*> Listing::ReachableFrom(
    const std::vector<uint64_t>& addresses) const {
  std::vector<const Function*> found;
  std::set<uint64_t> seen;
  std::vector<uint64_t> open = addresses;
  while (!open.empty()) {
    const uint64_t address = open.back();
    open.pop_back();
    const Function* function = FunctionAt(address);
    if (!seen.insert(function != nullptr ? function->code[0].at : address).second) continue;
    if (function == nullptr) {
      const auto next = variables_.upper_bound(address);
      const bool is_named = next != variables_.begin() && address < std::prev(next)->second;
      const auto end = pointers_.lower_bound(is_named ? std::prev(next)->second : address + 1);
      for (auto each = pointers_.lower_bound(is_named ? std::prev(next)->first : address);
           each != end; ++each) {
        open.push_back(each->second);
      }
      // The CUDA runtime is linked in whole, and is nobody's kernel.
    } else if (!function->name.ends_with("@plt") &&
               !BeginsWithAny(function->name, {"cuda", "__cuda", "libcudart"})) {
      found.push_back(function);
      for (const Instruction& each : function->code) {
        if (each.target != 0) open.push_back(each.target);
      }
    }
  }
  return found;
}

const Line* Listing::LineOfCall(uint64_t return_address) const {
  const Function* function = FunctionAt(return_address - 1);
  if (function == nullptr) return nullptr;
  const int line = function->code[PlaceOfInstruction(function->code, return_address - 1)].line;
  return line < 0 ? nullptr : &lines_[line];
}

size_t PlaceOfInstruction(std::span<const Listing::Instruction> code, uint64_t address) {
  const auto next = std::ranges::upper_bound(code, address, {}, &Listing::Instruction::at);
  return next == code.begin() ? code.size() : next - code.begin() - 1;
}

}  // namespace thaw::check
