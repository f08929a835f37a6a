// Checkpoints as bytes. A class lists its state once, in `template <class Archive> void transfer(Archive&)`, and that
// list serves both to save and to load. Plain structs are copied as they lie in memory, so any change to what is
// listed needs a new layout_version in durable_terminal.cpp.
#pragma once

#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <variant>

#include "pty/signals.h"

namespace segue::pty {

enum class Direction { save, load };

template <Direction direction>
class Archive {
 public:
  static constexpr bool loading = direction == Direction::load;

  explicit Archive(std::span<char> bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (transfer(values), ...); }

  /// Saves `text` and returns it, or returns what was saved.
  std::string_view text(std::string_view text) {
    const size_t size = count(text.size());
    char* const place = take(size);
    if constexpr (!loading) text.copy(place, size);
    return {place, size};
  }

 private:
  char* take(size_t size) {
    if (size > rest_.size()) throw std::length_error("a terminal's checkpoint runs past its end");
    char* const place = rest_.data();
    rest_ = rest_.subspan(size);
    return place;
  }

  size_t count(size_t size) {
    auto narrow = static_cast<uint32_t>(size);
    transfer(narrow);
    return narrow;
  }

  template <class T>
  void transfer(T& value) {
    if constexpr (requires { value.transfer(*this); }) {
      value.transfer(*this);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      char* const place = take(sizeof value);
      loading ? std::memcpy(&value, place, sizeof value) : std::memcpy(place, &value, sizeof value);
    } else {
      if constexpr (requires { value.resize(0); }) value.resize(count(value.size()));
      for (auto& element : value) transfer(element);
    }
  }

  void transfer(std::string& value) {
    const std::string_view saved = text(value);
    if constexpr (loading) value = saved;
  }

  template <class... Cases>
  void transfer(std::variant<Cases...>& value) {
    const size_t index = count(value.index());
    if constexpr (loading) value = std::array<std::variant<Cases...>, sizeof...(Cases)>{Cases{}...}.at(index);
    std::visit([this](auto& held) { this->transfer(held); }, value);
  }

  // The public structs, which need not know of checkpoints.
  void transfer(StatusReport& it) { (*this)(it.state, it.id, it.kind, it.progress, it.app, it.title, it.message); }
  void transfer(TitleChange& it) { (*this)(it.title); }
  void transfer(ShellMark& it) { (*this)(it.kind, it.exit_status, it.parameters, it.mark); }
  void transfer(Signal& it) { (*this)(it.serial, it.what); }
  void transfer(Alerts& it) {
    (*this)(it.bells, it.notifications, it.notification_title, it.notification_body, it.clipboard_writes, it.clipboard);
  }

  std::span<char> rest_;
};

}  // namespace segue::pty
