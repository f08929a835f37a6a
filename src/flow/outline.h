// A flow while it is checked: it finds stages by id, and says where a mistake is. With a file that is a line and a
// caret, and without one it is the stage's id.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "flow/flow.h"
#include "flow/toml.h"

namespace segue::flow {

/// A key of a stage, of a table such as [params], or of the flow itself; and the part of its value that is meant.
struct Spot {
  std::optional<size_t> stage;
  std::string_view key;
  std::string_view part;
  std::string_view table;
};

class Outline {
 public:
  /// Both must outlive it, and every stage must have its id. Refuses an id that is used twice.
  explicit Outline(const Flow& flow, const TomlValue* source = nullptr);

  const Flow& flow() const { return flow_; }
  size_t size() const { return flow_.stages.size(); }
  const Stage& operator[](size_t index) const { return flow_.stages[index]; }

  /// Refuses an unknown id, at `spot`.
  size_t index_of(std::string_view id, Spot spot) const;

  std::string locate(const Spot& spot, std::string_view message) const;
  [[noreturn]] void fail(const Spot& spot, std::string_view message) const;

 private:
  const Flow& flow_;
  const TomlValue* source_;
  std::unordered_map<std::string_view, size_t> indexes_;
};

}  // namespace segue::flow
