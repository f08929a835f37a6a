// Checks the params and outputs that a flow's instructions and commands name.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "flow/graph.h"

namespace segue::flow {

class References {
 public:
  /// Both must outlive it. Refuses two ids, or two params, that would share an environment variable.
  References(const Outline& outline, const Params& params);

  /// Each refuses what is unknown, and returns the outputs that the text at `spot` names.
  std::vector<Reliance> in_instruction(std::string_view text, Spot spot) const;
  std::vector<Reliance> in_command(std::string_view text, Spot spot) const;

 private:
  void refuse_placeholders(std::string_view command, Spot spot) const;
  [[noreturn]] void refuse_variable(std::string_view name, const Spot& spot) const;

  const Outline& outline_;
  const Params& params_;
  std::unordered_map<std::string, size_t> output_variables_;
  std::unordered_map<std::string, std::string_view> param_variables_;
};

std::vector<std::string> param_names(const Params& params);

}  // namespace segue::flow
