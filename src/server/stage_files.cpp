#include "server/stage_files.h"

#include <fmt/core.h>

#include "base/crypto.h"
#include "flow/template.h"

namespace segue::server {
namespace {

/// A file never changes once it has its name, so a stage can read it while a sibling starts.
Path output_file(const std::string& stage, const SharedText& output, const Path& folder) {
  // Every branch of a fan-out is given the same output.
  static std::pair<SharedText, std::string> hashed{nullptr, sha256_hex("")};
  if (hashed.first != output) hashed = {output, sha256_hex(view(output))};
  Path path = folder / fmt::format("{}.{}.txt", stage, hashed.second.substr(0, 12));
  if (std::filesystem::exists(path)) return path;
  std::string text(view(output));
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  write_scratch_file(folder / "draft", text);
  std::filesystem::rename(folder / "draft", path);
  return path;
}

}  // namespace

Environment stage_variables(const engine::FlowState& flow, size_t stage, const Path& folder) {
  std::filesystem::create_directories(folder);
  Environment variables = flow::command_environment(*flow.plan);
  variables["SEGUE_FLOW"] = flow.id;
  variables["SEGUE_STAGE"] = flow.stage(stage).id;
  const engine::StageRun& run = flow.stages[stage];
  variables["SEGUE_NOTE"] = view(run.feedback);
  if (const auto& item = flow.step(stage).item) variables["SEGUE_ITEM"] = *item;
  variables["SEGUE_OUTPUTS"] = folder;
  for (const size_t earlier : flow::command_inputs(*flow.plan, stage)) {
    const std::string& id = flow.stage(earlier).id;
    const auto given = run.inputs.find(id);
    variables[flow::output_variable(id)] =
        output_file(id, given == run.inputs.end() ? flow.stages[earlier].output : given->second, folder);
  }
  return variables;
}

Path write_script(const Path& folder, const agent::Delivery& delivery, const Environment& variables) {
  Path script = folder / delivery.id;
  std::string exports = R"(unset "${!SEGUE_OUTPUT_@}"; export)";  // or a long chain would pile them up
  for (const auto& [name, value] : variables) exports += fmt::format(" {}={}", name, shell_quote(value));
  write_scratch_file(script.string() + ".env", exports + "\n");
  write_scratch_file(script, view(delivery.text));
  return script;
}

}  // namespace segue::server
