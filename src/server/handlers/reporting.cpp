// An agent's report on its own stage.
#include <fmt/core.h>

#include "server/handlers/common.h"
#include "server/handlers/handlers.h"

namespace segue::server {
namespace {

constexpr size_t most_evidence_files = 16;
constexpr size_t largest_evidence = 4 << 20;
constexpr size_t most_listed = 2000;
constexpr size_t most_assignments = 50;

template <NamedEnum E>
std::optional<E> choice_of(const Call& call, std::string_view name) {
  if (!call.args().has(name)) return std::nullopt;
  return flow::TomlValue::typed(name, call.arg(name)).choice<E>();
}

std::vector<std::string> list_of(const Call& call, std::string_view name, size_t most) {
  std::vector<std::string> values = call.args().all(name);
  if (values.size() > most) throw UserError(fmt::format("a report can have {} of --{}", most, name));
  return values;
}

/// Each is ROLE=PROMPT.
std::vector<engine::Assignment> assignments_of(const Call& call, std::string_view name, const Mask& mask) {
  std::vector<engine::Assignment> assignments;
  for (const std::string& text : list_of(call, name, most_assignments)) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || trim(text.substr(equals + 1)).empty())
      throw UserError(fmt::format("--{} takes ROLE=PROMPT", name));
    assignments.push_back({std::string(trim(text.substr(0, equals))), printable(mask(text.substr(equals + 1)))});
  }
  return assignments;
}

/// The server could read more than the agent can, so evidence must lie in the stage's own folder.
std::pair<std::string, SharedText> read_evidence(const Path& folder, const Path& given, const Mask& mask) {
  const Path root = std::filesystem::canonical(folder);
  const Path path = std::filesystem::weakly_canonical(root / given).lexically_relative(root);
  if (path.empty() || *path.begin() == "..")
    throw UserError(fmt::format("evidence must be a file in {}, and {} is not", root.string(), given.string()));
  return {path, share(mask(read_file(root / path, largest_evidence)))};
}

engine::input::Reported details_of(const Call& call, const Session& session, const FlowState& flow, const Mask& mask) {
  engine::input::Reported details{session.id(),
                                  {.files = list_of(call, "file", most_listed),
                                   .verdict = choice_of<engine::Review>(call, "verdict"),
                                   .branches = list_of(call, "branch", most_listed),
                                   .handoffs = assignments_of(call, "handoff", mask),
                                   .advice = choice_of<engine::Advice>(call, "recommend"),
                                   .proposals = assignments_of(call, "propose", mask)}};
  if (call.args().has("score"))
    details.report.score = flow::TomlValue::typed("score", call.arg("score")).integer(0, 100);
  for (const std::string& path : list_of(call, "evidence", most_evidence_files)) {
    details.evidence.push_back(read_evidence(flow.terminals.at(session.id()).folder, path, mask));
  }
  return details;
}

void report(Services& services, const Call& call) {
  const agent::Report status = choice_of<agent::Report>(call, "status").value();
  Session* session = services.sessions.find(call.client()->caller().terminal);
  if (session) session->catch_up();
  const auto* kept = session ? services.surroundings.find(session->info().flow) : nullptr;
  if (!kept) throw UserError("only a process in a stage's own terminal can report on it");
  const FlowState& flow = services.flows.at(session->info().flow);
  const std::string& token = call.request().token;
  if (!services.flows.effect_of(token)) {
    if (session->is_untyped()) {
      throw UserError("this stage's instruction has not been delivered, so there is nothing to report on");
    }
    services.flows.tell(flow.id, details_of(call, *session, flow, kept->mask), {session->info().agent, token});
  }
  once_recorded(services, call, flow.id, [&services, call, status, terminal = session->id()](const FlowState&) {
    if (!services.sessions.at(terminal).report(status, call.arg("message"))) {
      throw UserError("this terminal has no stage under way, so there is nothing to report on");
    }
    call.print("Reported. It takes effect when this turn ends.\n");
    call.finish();
  });
}

}  // namespace

Handlers reporting_handlers() { return {{"stage report", report}}; }

}  // namespace segue::server
