#include "agent/prices.h"

#include <algorithm>
#include <charconv>

#include "base/pattern.h"
#include "base/shipped.h"
#include "flow/toml.h"

namespace segue::agent {
namespace {

using flow::TomlValue;

double read_dollars(const TomlValue& value) {
  constexpr double most = 1e6;
  const std::string_view text = value.scalar();
  double dollars = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), dollars);
  if (error != std::errc{} || end != text.end() || !(dollars >= 0) || dollars > most) {
    value.fail("a price is the US dollars for a million tokens, such as 1.25");
  }
  return dollars;
}

Price read_price(const TomlValue& table) {
  if (table.entries().size() == 1 && table.entries().front().kind() == TomlValue::Kind::table) {
    table.fail_at_key("put a model's name in quotes if it has a dot, as in \"gpt-6.3-astra\"");
  }
  table.allow_only({"input", "output", "cache_read", "cache_write", "cache_write_1h"});
  const auto given_or = [&](std::string_view key, double other) {
    const TomlValue* value = table.find(key);
    return value ? read_dollars(*value) : other;
  };
  Price price{.input = read_dollars(table.at("input")), .output = read_dollars(table.at("output"))};
  price.cache_read = given_or("cache_read", price.input);
  price.cache_write = given_or("cache_write", price.input);
  price.cache_write_1h = given_or("cache_write_1h", price.cache_write);
  return price;
}

}  // namespace

Prices::Prices(const Path& config) {
  const auto add = [this](const TomlValue& file) {
    for (const TomlValue& model : file.entries()) prices_[model.key()] = read_price(model);
  };
  const auto shipped = std::ranges::find(shipped_files(), "agents/usage/prices.toml", &ShippedFile::path);
  add(flow::parse_toml(shipped->text, std::string(shipped->path)));
  if (std::filesystem::exists(user_file(config))) add(flow::read_toml(user_file(config)));
}

const Price* Prices::find(std::string_view model) const {
  static const Pattern parts(R"(\A(?:.*/)?(.+?)(?:[-@]\d{4}-?\d\d-?\d\d)?(?:\[1m\])?\z)");
  auto found = prices_.find(model);
  if (found == prices_.end()) {
    if (const auto match = parts.find(model)) found = prices_.find(match->groups[0]);
  }
  return found == prices_.end() ? nullptr : &found->second;
}

}  // namespace segue::agent
