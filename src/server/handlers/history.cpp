// Reporting on flows, learning from them, and forgetting them.
#include <fmt/core.h>

#include "audit/report.h"
#include "audit/run_files.h"
#include "audit/suggestion.h"
#include "server/forgetting.h"
#include "server/handlers/common.h"
#include "server/handlers/handlers.h"
#include "server/views.h"

namespace segue::server {
namespace {

audit::Places places_of(const Services& services, const FlowState& flow, const Call& call) {
  const auto home = call.request().environment.find("HOME");
  return {flow, services.host.home.state, home == call.request().environment.end() ? "" : home->second};
}

void report(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  call.answer(audit::report(flow, flow_view(services, flow), places_of(services, flow, call)), printable);
}

void export_run(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  const bool chosen = call.args().has("dir");
  if (chosen && call.arg("dir").empty()) throw UserError("name a folder to export to, or leave it out");
  const Path base = chosen ? folder_of(call) / call.arg("dir") : Path(flow.project);
  const Path below = chosen ? "" : audit::usual_folder(flow);
  if (!chosen && !std::filesystem::is_directory(base)) {
    throw UserError(fmt::format("the flow's project, {}, is gone; name a folder to export to", flow.project));
  }
  const std::string shown = chosen ? call.arg("dir") : (base / below).lexically_proximate(folder_of(call)).string();
  const auto files = std::make_shared<const audit::RunFiles>(
      audit::run_files(flow, flow_view(services, flow), places_of(services, flow, call)));
  off_loop(
      services, call, [files, base, below] { audit::write_run(*files, base, below); },
      [call, shown] {
        call.print(printable(shown) + "\n");
        call.finish();
      });
}

std::string suggestion_text(const audit::Suggestion& suggestion, const Ink& ink) {
  const auto name_of = [](const audit::Candidate& each) {
    return each.agent + " " + (each.model.empty() ? "(its default model)" : each.model);
  };
  std::vector<std::vector<std::string>> rows{{"MODEL", "PASSED", "COST PER PASS"}};
  for (const audit::Candidate& each : suggestion.candidates) {
    rows.push_back({name_of(each), fmt::format("{} of {}", each.passed, each.checks), audit::describe_cost(each)});
  }
  const std::string choice = suggestion.choice ? summary_line(name_of(*suggestion.choice), 200) + " " : "";
  return fmt::format("{}: {}{}\n{}", ink.bold(suggestion.role.empty() ? "With no role" : printable(suggestion.role)),
                     choice, suggestion.reason, indented(table(rows), "  "));
}

void suggest(Services& services, const Call& call) {
  std::vector<audit::Trial> trials = audit::recent_trials(services.journal.reader(), project_of(call));
  const std::string& role = call.arg("role");
  if (!role.empty()) std::erase_if(trials, [&](const audit::Trial& trial) { return trial.role != role; });
  if (!role.empty() && trials.empty()) library_of(services, call).role(role);  // a slip is not a lack of data
  const std::vector<audit::Suggestion> suggestions = audit::suggest(trials);
  std::vector<std::string> parts;
  parts.reserve(suggestions.size());
  for (const audit::Suggestion& each : suggestions) parts.push_back(suggestion_text(each, ink_of(call)));
  if (parts.empty()) {
    parts.push_back(
        printable(fmt::format("Too little data: no flow that has ended in this project has checked {} work "
                              "with `verify`.\n",
                              role.empty() ? "an agent's" : "the " + role + "'s")));
  }
  call.print(call.request().json ? audit::to_json_text(suggestions) + "\n" : join(parts, "\n"));
  call.finish();
}

void forget_flow(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  forget(services, flow, author_of(call), [call, id = flow.id] {
    call.print(id + " forgotten: its texts are deleted, and its journal still verifies\n");
    call.finish();
  });
}

}  // namespace

Handlers history_handlers() {
  return {{"report", report}, {"export", export_run}, {"suggest", suggest}, {"forget", forget_flow}};
}

}  // namespace segue::server
