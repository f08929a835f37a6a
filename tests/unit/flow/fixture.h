// A scratch home and project, and ways to plan a flow in them.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <string_view>

#include "flow/planner.h"

namespace segue::flow {

class FlowTest : public testing::Test {
 protected:
  FlowTest();
  ~FlowTest() override;

  /// Paths are below the scratch folder, which holds config/ and project/.
  void write(const Path& path, std::string_view text) const;
  std::string read(const Path& path) const;

  Plan plan(std::string_view toml, const PlanOptions& options = {}) const;
  /// The message of the UserError that is thrown, without the scratch folder's path.
  std::string error_of(const std::function<void()>& action) const;
  std::string refusal(std::string_view toml, const PlanOptions& options = {}) const;
  /// A refusal's first line, without its file, line and column.
  std::string reason(std::string_view toml, const PlanOptions& options = {}) const;

  Path scratch;
  /// Its agents are claude, which is preferred; codex; and absent, whose program is missing.
  Library library;
};

/// "a b<a c<a,b": each stage, and those that it waits for.
std::string shape(const Plan& plan);

/// "a b=a c": each stage, and the one whose terminal it continues.
std::string terminals(const Plan& plan);

/// A flow of `run` stages from the other keys of each, such as {"id='a'", "id='b', after=[]"}.
std::string commands(const std::vector<std::string>& stages);
/// The same with instructions.
std::string instructions(const std::vector<std::string>& stages);

}  // namespace segue::flow
