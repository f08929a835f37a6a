#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <utf8proc.h>

#include <array>

namespace segue {
namespace {

constexpr uint32_t max_steps = 5'000'000;
constexpr size_t max_stack = 4 << 20;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

std::string error_text(int code) {
  std::array<PCRE2_UCHAR, 256> buffer{};
  pcre2_get_error_message(code, buffer.data(), buffer.size());
  return reinterpret_cast<const char*>(buffer.data());
}

PCRE2_SPTR units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

bool is_utf_error(int result) {
  return (result <= PCRE2_ERROR_UTF8_ERR1 && result >= PCRE2_ERROR_UTF8_ERR21) || result == PCRE2_ERROR_BADUTFOFFSET;
}

/// Of the same length, so that offsets hold for both.
std::string with_bad_bytes_masked(std::string_view text) {
  std::string mended(text);
  for (size_t at = 0; at < mended.size();) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(units(text.substr(at)), std::ssize(text.substr(at)), &code);
    if (length <= 0) mended[at] = '\x1a';
    at += length <= 0 ? 1 : static_cast<size_t>(length);
  }
  return mended;
}

struct Limits {
  Owned<pcre2_jit_stack> stack{pcre2_jit_stack_create(32 << 10, max_stack, nullptr), pcre2_jit_stack_free};
  Owned<pcre2_match_context> context{pcre2_match_context_create(nullptr), pcre2_match_context_free};

  Limits() {
    pcre2_set_match_limit(context.get(), max_steps);
    pcre2_jit_stack_assign(context.get(), nullptr, stack.get());
  }
};

}  // namespace

struct Pattern::Compiled {
  std::string source;
  Owned<pcre2_code> code;
};

Pattern::Pattern(std::string_view source) {
  int error = 0;
  size_t offset = 0;
  Owned<pcre2_code> code(
      pcre2_compile(units(source), source.size(), PCRE2_MULTILINE | PCRE2_UTF, &error, &offset, nullptr),
      pcre2_code_free);
  if (!code) throw PatternError("bad pattern: " + error_text(error), offset);
  pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE);
  compiled_ = std::make_shared<const Compiled>(Compiled{std::string(source), std::move(code)});
}

const std::string& Pattern::source() const { return compiled_->source; }

std::optional<Match> Pattern::find(std::string_view text, size_t from) const {
  thread_local const Limits limits;
  const pcre2_code* code = compiled_->code.get();
  const Owned<pcre2_match_data> data(pcre2_match_data_create_from_pattern(code, nullptr), pcre2_match_data_free);
  int result = pcre2_match(code, units(text), text.size(), from, 0, data.get(), limits.context.get());
  // PCRE2_MATCH_INVALID_UTF would do this, but with it \S, \W and \D match only ASCII in PCRE2 10.42.
  if (is_utf_error(result)) {
    const std::string mended = with_bad_bytes_masked(text);
    result = pcre2_match(code, units(mended), mended.size(), from, 0, data.get(), limits.context.get());
  }
  if (result == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (result < 0) {
    throw UserError("the pattern '" + source() + "' needs too much work (" + error_text(result) +
                    "); remove its nested repetition");
  }
  const size_t* offsets = pcre2_get_ovector_pointer(data.get());
  Match match{.begin = offsets[0], .end = offsets[1]};
  for (size_t group = 1; group < pcre2_get_ovector_count(data.get()); ++group) {
    const size_t begin = offsets[2 * group];
    match.groups.push_back(begin == PCRE2_UNSET ? "" : text.substr(begin, offsets[2 * group + 1] - begin));
  }
  return match;
}

}  // namespace segue
