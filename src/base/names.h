// The names of an enum's values, written once for files, JSON and messages.
//
//   enum class Colour { red, green };
//   constexpr auto names(Colour) { return std::array{"red", "green"}; }
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace segue {

template <class E>
concept NamedEnum = requires(E value) { names(value); };

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
  return names(value).at(static_cast<size_t>(value));
}

template <NamedEnum E>
constexpr std::optional<E> from_name(std::string_view name) {
  const auto all = names(E{});
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i] == name) return static_cast<E>(i);
  }
  return std::nullopt;
}

}  // namespace segue
