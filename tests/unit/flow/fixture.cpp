#include "fixture.h"

#include "base/crypto.h"
#include "flow/limits.h"

namespace segue::flow {
namespace {

Agents test_agents() {
  const auto check = [](const Launch& launch) {
    if (launch.agent == "absent") throw UserError("absent is not installed");
  };
  return {.names = {"absent", "claude", "codex", "shell"}, .preferred = "claude", .check = check};
}

std::string flow_of(const std::string& work, const std::vector<std::string>& stages) {
  std::string text = "stage = [\n";
  for (const std::string& keys : stages)
    text.append("{").append(keys).append(keys.empty() ? "" : ", ") += work + "},\n";
  return text + "]\n";
}

}  // namespace

FlowTest::FlowTest()
    : scratch(std::filesystem::canonical(testing::TempDir()) / ("segue é " + random_hex(8))),
      library({.config = scratch / "config"}, scratch / "project", test_agents()) {
  std::filesystem::create_directories(scratch / "project");
}

FlowTest::~FlowTest() { std::filesystem::remove_all(scratch); }

void FlowTest::write(const Path& path, std::string_view text) const {
  std::filesystem::create_directories((scratch / path).parent_path());
  write_scratch_file(scratch / path, text);
}

std::string FlowTest::read(const Path& path) const { return read_file(scratch / path, max_file_size); }

Plan FlowTest::plan(std::string_view toml, const PlanOptions& options) const {
  return make_plan(parse_flow(toml, "f.toml"), options, library);
}

std::string FlowTest::error_of(const std::function<void()>& action) const {
  try {
    action();
  } catch (const UserError& error) {
    std::string message = error.what();
    const std::string prefix = scratch.string() + "/";
    while (message.find(prefix) != std::string::npos) message.erase(message.find(prefix), prefix.size());
    return message;
  }
  return "accepted";
}

std::string FlowTest::refusal(std::string_view toml, const PlanOptions& options) const {
  return error_of([&] { plan(toml, options); });
}

std::string FlowTest::reason(std::string_view toml, const PlanOptions& options) const {
  std::string line = refusal(toml, options);
  if (line.starts_with("f.toml:")) line.erase(0, line.find(' ') + 1);
  return line.substr(0, line.find('\n'));
}

std::string shape(const Plan& plan) {
  std::string text;
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    text += (i ? " " : "") + plan.flow.stages[i].id;
    for (const size_t earlier : plan.steps[i].after) {
      text += (earlier == plan.steps[i].after.front() ? "<" : ",") + plan.flow.stages[earlier].id;
    }
  }
  return text;
}

std::string terminals(const Plan& plan) {
  std::string text;
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    text += (i ? " " : "") + plan.flow.stages[i].id;
    if (const auto host = plan.steps[i].continues) text += "=" + plan.flow.stages[*host].id;
  }
  return text;
}

std::string commands(const std::vector<std::string>& stages) { return flow_of("run='true'", stages); }
std::string instructions(const std::vector<std::string>& stages) { return flow_of("instruction='Go'", stages); }

}  // namespace segue::flow
