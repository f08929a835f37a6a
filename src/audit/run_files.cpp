#include "audit/run_files.h"

#include <fmt/core.h>

#include <cctype>

#include "audit/report.h"
#include "base/crypto.h"
#include "base/error.h"
#include "base/pattern.h"
#include "flow/flow_file.h"

namespace segue::audit {
namespace {

namespace fs = std::filesystem;

/// Lists an export's files with their hashes, which is how a later export knows them from the user's.
constexpr auto manifest_name = ".segue-export";
constexpr size_t largest_file = 256 << 20;

/// One part of a path, whatever `text` holds.
std::string file_name(std::string_view text) {
  constexpr size_t longest = 100;
  std::string name;
  for (const char letter : text.substr(0, longest)) {
    const bool plain = std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    if (plain || (letter == '.' && !name.empty())) {
      name += letter;
    } else if (!name.ends_with('-')) {
      name += '-';
    }
  }
  return name;
}

void add_stage(RunFiles& files, const engine::StageRun& run, const std::string& folder, const Places& places) {
  const auto add_text = [&](const std::string& name, std::string_view text) {
    if (!text.empty()) files[folder + name] = places.hide(printable(text)) + (text.ends_with('\n') ? "" : "\n");
  };
  for (size_t n = 0; n < run.attempts.size(); ++n) {
    add_text(fmt::format("attempt-{}.txt", n + 1), view(run.attempts[n].text));
  }
  add_text("output.txt", view(run.output));
  add_text("check.txt", view(run.check_output));
  protocol::StageDetail found;
  found.changes = run.round.changes;
  found.claims = run.round.claims;
  found.shared_with.assign(run.round.shared_with.begin(), run.round.shared_with.end());
  add_text("files.txt", protocol::describe_files(found));
  for (size_t n = 0; n < run.evidence.size(); ++n) {
    const auto& [path, bytes] = run.evidence[n];
    if (!bytes) continue;
    const std::string name = fmt::format("{}evidence/{}-{}", folder, n + 1, file_name(Path(path).filename().string()));
    files[name] = bytes->find('\0') == std::string::npos ? places.hide(*bytes) : *bytes;
  }
}

void refuse_links(const Path& base, const Path& relative) {
  Path path = base;
  for (const Path& part : relative) {
    path /= part;
    if (fs::is_symlink(path)) throw UserError(path.string() + " is a link; export to another folder");
  }
}

/// The hashes by path. It may have come with a clone, so only paths that an export could write are believed.
std::map<std::string, std::string> read_manifest(const Path& file) {
  static const Pattern line(R"(\A([0-9a-f]{64})  (README\.md|flow\.toml|stages(?:/[\w-][\w.-]*)+)\z)");
  std::map<std::string, std::string> hashes;
  if (!fs::exists(file)) return hashes;
  const std::string text = read_file(file, largest_file);
  for (const std::string_view each : split(text, '\n')) {
    if (const auto match = line.find(each)) hashes.emplace(match->groups[1], match->groups[0]);
  }
  return hashes;
}

std::optional<std::string> hash_of(const Path& file) {
  return fs::exists(file) ? std::optional(sha256_hex(read_file(file, largest_file))) : std::nullopt;
}

}  // namespace

RunFiles run_files(const engine::FlowState& flow, const protocol::FlowView& view, const Places& places) {
  flow::Flow as_run = flow.authored->flow;
  for (auto& [name, value] : as_run.params) {
    if (const auto given = flow.plan->params.find(name); given != flow.plan->params.end()) value = given->second;
  }
  RunFiles files{{"README.md", report(flow, view, places)}, {"flow.toml", places.hide(flow::to_toml(as_run))}};
  for (size_t i = 0; i < flow.stages.size(); ++i) {
    add_stage(files, flow.stages[i], "stages/" + file_name(flow.stage(i).id) + "/", places);
  }
  return files;
}

Path usual_folder(const engine::FlowState& flow) {
  std::string name = file_name(to_lower(flow.plan->flow.name));
  name.erase(0, name.find_first_not_of("-."));
  return Path(".segue/runs") / (name + (name.empty() || name.ends_with('-') ? "" : "-") + flow.id);
}

void write_run(const RunFiles& files, const Path& base, const Path& folder) {
  const Path top = base / folder;
  if (fs::exists(top) && !fs::is_directory(top)) throw UserError(top.string() + " is not a folder");
  refuse_links(base, folder / manifest_name);
  const auto earlier = read_manifest(top / manifest_name);

  std::string manifest;
  std::vector<std::string> to_write;
  for (const auto& [path, text] : files) {
    refuse_links(top, path);
    const std::string wanted = sha256_hex(text);
    manifest += fmt::format("{}  {}\n", wanted, path);
    const auto found = hash_of(top / path);
    if (found == wanted) continue;
    if (found && !(earlier.contains(path) && earlier.at(path) == found)) {
      throw UserError((top / path).string() + " is not as an export left it; move it, or export to another folder");
    }
    to_write.push_back(path);
  }
  std::vector<std::string> to_remove;
  for (const auto& [path, hash] : earlier) {
    refuse_links(top, path);
    if (!files.contains(path) && hash_of(top / path) == hash) to_remove.push_back(path);
  }

  for (const std::string& path : to_remove) fs::remove(top / path);
  for (const std::string& path : to_write) replace_file(top / path, files.at(path));
  replace_file(top / manifest_name, manifest);
}

}  // namespace segue::audit
