// `segue audit`. It reads the store itself, so that it needs no server and takes no server's word.
#include <fmt/core.h>

#include <tuple>

#include "audit/attestation.h"
#include "base/home.h"
#include "cli/output.h"
#include "flow/project.h"
#include "store/key.h"
#include "store/reader.h"
#include "store/schema.h"
#include "tool/tools.h"

namespace segue::tool {
namespace {

constexpr size_t largest_export = size_t{1} << 30;

/// The flow with this id, or else the latest with this name, in this project if there is one.
std::optional<store::Chain> find_chain(const protocol::Request& request) {
  const Path database = Home::from_environment().database();
  if (!std::filesystem::exists(database)) return std::nullopt;
  store::prepare_store(database);
  store::Reader reader(database);
  const std::string& name = request.args.get("flow");
  const std::string project = request.folder.empty() ? "" : flow::project_root(request.folder).string();
  std::optional<std::tuple<bool, bool, int64_t>> best;
  for (const store::Summary& flow : reader.summaries()) {
    const std::tuple match(fmt::format("f{}", flow.number) == name, flow.project == project, flow.number);
    if ((std::get<0>(match) || flow.name == name) && match > best) best = match;
  }
  return best ? std::optional(reader.chain(std::get<2>(*best))) : std::nullopt;
}

/// Empty if there is none.
std::string own_key() {
  const auto key = store::Key::find(Home::from_environment().database());
  return key ? key->public_key() : "";
}

audit::Verdict verdict_on(const protocol::Request& request) {
  const std::string key = request.args.has("key") ? std::string(trim(request.args.get("key"))) : own_key();
  if (request.args.has("key") && !store::Key::is_public_key(key)) {
    throw UserError("--key takes a public key, as `segue audit key` prints it");
  }
  // A file is always what is meant by a name with a slash or a dot, and never by one such as "f12".
  const std::string& name = request.args.get("flow");
  const bool is_file = std::filesystem::is_regular_file(name);
  const bool is_path = is_file && name.find_first_of("/.") != std::string::npos;
  if (const auto chain = is_path ? std::nullopt : find_chain(request)) return audit::verify(*chain, key);
  if (!is_file) throw UserError(fmt::format("there is no flow or file '{}'; `segue status` lists the flows", name));
  return audit::verify_lines(read_file(name, largest_export), key);
}

}  // namespace

ExitCode audit_verify(const protocol::Request& request) {
  const audit::Verdict verdict = verdict_on(request);
  const std::string& name = request.args.get("flow");
  if (request.json) {
    cli::print(audit::to_json_text(verdict) + "\n");
  } else if (verdict.fault.empty()) {
    cli::print(
        printable(fmt::format("{}: ok, {} entries{}\n  last hash  {}\n  signed by  {}\n", name, verdict.entries,
                              verdict.forgotten ? "; its texts were forgotten" : "", verdict.head, verdict.key)));
  } else {
    cli::complain(fmt::format("{} does not verify: {}", name, verdict.fault));
  }
  return verdict.fault.empty() ? ExitCode::done : ExitCode::failed;
}

ExitCode audit_export(const protocol::Request& request) {
  const std::string& name = request.args.get("flow");
  const auto chain = find_chain(request);
  if (!chain) throw UserError(fmt::format("there is no flow '{}'; `segue status` lists them", name));
  const audit::Verdict verdict = audit::verify(*chain, chain->head ? chain->head->key : "");
  if (!verdict.fault.empty()) {
    cli::complain(fmt::format("{} does not verify, so it was not exported: {}", name, verdict.fault));
    return ExitCode::failed;
  }
  cli::print(audit::to_lines(*chain));
  return ExitCode::done;
}

ExitCode audit_key(const protocol::Request& /*request*/) {
  const std::string key = own_key();
  if (key.empty()) throw UserError("there is no key yet; Segue makes one when its server first starts");
  cli::print(key + "\n");
  return ExitCode::done;
}

}  // namespace segue::tool
