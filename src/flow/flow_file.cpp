#include "flow/flow_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "flow/keys.h"
#include "flow/limits.h"
#include "flow/plan.h"

namespace segue::flow {
namespace {

std::vector<Stage> read_stages(const TomlValue& file) {
  const TomlValue* list = file.find("stage");
  if (!list || list->items().empty()) {
    file.fail("this flow has no stages; add one as [[stage]], with an 'instruction' or a 'run'");
  }
  std::vector<Stage> stages;
  stages.reserve(list->items().size());
  for (const TomlValue& table : list->items()) read_keys(stages.emplace_back(), table);
  return stages;
}

std::string toml_key(std::string_view name) {
  const auto bare = [](unsigned char letter) { return std::isalnum(letter) || letter == '_' || letter == '-'; };
  return !name.empty() && std::ranges::all_of(name, bare) ? std::string(name) : toml_string(name);
}

}  // namespace

LoadedFlow parse_flow(std::string_view text, const std::string& file_name) {
  TomlValue file = parse_toml(text, file_name);
  Flow flow;
  read_keys(flow, file, {"stage", "params", "on_close"});
  if (flow.name.empty()) flow.name = summary_line(Path(file_name).stem().string(), max_name_size);
  if (const TomlValue* params = file.find("params")) {
    for (const TomlValue& param : params->entries()) flow.params[param.key()] = param.scalar();
  }
  if (const TomlValue* on_close = file.find("on_close")) read_keys(flow.on_close, *on_close);
  flow.stages = read_stages(file);
  number_stages(flow);
  return {.flow = std::move(flow), .source = std::move(file)};
}

LoadedFlow read_flow(const Path& path) { return parse_flow(read_file(path, max_file_size), path.string()); }

std::string to_toml(const Flow& flow) {
  std::string text = write_keys(flow);
  if (!flow.params.empty()) text += "\n[params]\n";
  for (const auto& [name, value] : flow.params) text += fmt::format("{} = {}\n", toml_key(name), toml_string(value));
  for (const Stage& stage : flow.stages) text += "\n[[stage]]\n" + write_keys(stage);
  if (flow.on_close != OnClose{}) text += "\n[on_close]\n" + write_keys(flow.on_close);
  return text.substr(text.starts_with('\n') ? 1 : 0);
}

}  // namespace segue::flow
