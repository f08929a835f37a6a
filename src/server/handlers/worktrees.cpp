// Commands about what a flow has done to the files.
#include <fmt/core.h>

#include <algorithm>

#include "server/finishing.h"
#include "server/handlers/common.h"
#include "server/handlers/handlers.h"
#include "server/performer.h"
#include "server/provenance.h"
#include "server/workplaces.h"

namespace segue::server {
namespace {

using Look = std::function<std::string(const FlowState&, const Environment&)>;

/// Answers with the text that `look` makes, off the loop, of the flow as it is now.
void show_changes(Services& services, const Call& call, const FlowState& flow, const Look& look) {
  require_git(flow, "diff");
  const auto* kept = services.surroundings.find(flow.id);
  // An agent must not choose which `git` the server runs.
  const bool is_person = call.client()->caller().access == protocol::Access::person;
  const Environment given = kept ? kept->environment : is_person ? call.request().environment : current_environment();
  const auto text = std::make_shared<std::string>();
  off_loop(
      services, call,
      [text, look, copy = std::make_shared<const FlowState>(flow), given] { *text = look(*copy, given); },
      [call, text] { call.answer(*text, printable); });
}

void diff(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  if (!call.args().has("stage")) return show_changes(services, call, flow, flow_changes);
  show_changes(services, call, flow,
               [stage = stage_of(flow, call)](const FlowState& copy, const Environment& environment) {
                 return stage_changes(copy, stage, environment);
               });
}

void review_flow(Services& services, const Call& call) {
  show_changes(services, call, flow_of(services, call), review);
}

void require_ended(const FlowState& flow) {
  if (flow.ended) return;
  throw UserError(fmt::format("flow {0} has not ended; wait for it, or `segue cancel {0}`", flow.id));
}

/// One `segue finish`, which goes off the loop twice: to merge, and once the terminals have closed, to remove.
struct Finish : std::enable_shared_from_this<Finish> {
  Finish(Services& all, Call asked, FlowState ended) : services(all), call(std::move(asked)), flow(std::move(ended)) {}

  Services& services;
  const Call call;
  const FlowState flow;
  Finishing finishing;
  std::set<std::string> closed;

  void merge() {
    const auto job = [self = shared_from_this()] {
      const Call& asked = self->call;
      const auto message = asked.args().has("commit") ? std::optional(asked.arg("commit")) : std::nullopt;
      self->finishing = bring_home(self->flow, asked.request().environment, message);
    };
    off_loop(services, call, job, [self = shared_from_this()] { self->close_terminals(); });
  }

  void close_terminals() {
    if (!finishing.obstacle.empty()) return call.finish({ExitCode::needs_person, printable(finishing.obstacle)});
    const FlowState& current = services.flows.at(flow.id);
    require_ended(current);
    for (const auto& [id, terminal] : current.terminals) {
      const Session* session = services.sessions.find(id);
      const auto holds_it = [&](const Holding& each) { return each.worktree.place.folder == terminal.folder; };
      if (!session || closed.contains(id) || std::ranges::none_of(finishing.spent, holds_it)) continue;
      closed.insert(id);
      return close_terminal(services, *session, "its flow was finished",
                            [self = shared_from_this()] { self->call.attempt([&] { self->close_terminals(); }); });
    }
    off_loop(
        services, call,
        [self = shared_from_this()] { remove_spent(self->flow, self->call.request().environment, self->finishing); },
        [self = shared_from_this()] { self->record(); });
  }

  void record() {
    std::vector<std::string> lines = finishing.done;
    const bool is_news = !lines.empty() || !flow.tidied;
    if (lines.empty()) lines.emplace_back("There was nothing to merge or remove.");
    lines.insert(lines.end(), finishing.kept.begin(), finishing.kept.end());
    if (is_news) services.flows.tell(flow.id, engine::input::Tidied{printable(join(lines, " "))}, author_of(call));
    once_recorded(services, call, flow.id, [asked = call, text = printable(join(lines, "\n"))](const FlowState&) {
      asked.print(text + "\n");
      asked.finish();
    });
  }
};

void finish(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  require_ended(flow);
  if (flow.worktree && flow.ended != engine::State::done && !call.args().has("force")) {
    throw UserError(fmt::format(
        "flow {0} ended as {1}; `segue review {0}` shows its work, and `segue finish {0} --force` merges it anyway",
        flow.id, label(*flow.ended)));
  }
  if (call.args().has("commit")) {
    require_git(flow, "branch to commit to");
    if (trim(call.arg("commit")).empty()) throw UserError("the commit's message is empty; give one");
  }
  services.journal.require_writable();
  const auto finish = std::make_shared<Finish>(services, call, flow);
  flow.in_git() ? finish->merge() : finish->record();
}

}  // namespace

Handlers worktree_handlers() { return {{"diff", diff}, {"review", review_flow}, {"finish", finish}}; }

}  // namespace segue::server
