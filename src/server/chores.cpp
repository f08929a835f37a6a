#include "server/chores.h"

#include <fmt/core.h>

#include "flow/limits.h"
#include "git/git.h"
#include "server/stage_files.h"

namespace segue::server {
namespace {

namespace input = engine::input;
using engine::Chore;

constexpr size_t diff_for_agent = 96 << 10;

void set_up(const Errand& errand, const engine::action::DoChore& order, size_t stage) {
  const FlowState& flow = errand.flow;
  errand.run_job(
      {.name = order.id, .command = flow.plan->flow.setup, .folder = flow.place(stage).folder, .started = now()},
      stage_variables(flow, stage, errand.files()), [order](const JobResult& result) {
        const std::string error = result.succeeded ? "" : "the worktree's set-up failed: " + result.cause;
        return input::ChoreDone{order.stage, order.id, {.error = error}, share(result.output)};
      });
}

}  // namespace

void do_chore(const Errand& errand, const engine::action::DoChore& order) {
  const FlowState& flow = errand.flow;
  const size_t stage = flow.index.at(order.stage);
  if (order.chore == Chore::setup) return set_up(errand, order, stage);

  const auto done = std::make_shared<input::ChoreDone>(input::ChoreDone{order.stage, order.id});
  const auto job = [done, chore = order.chore, kept = errand.surroundings(), place = flow.place(stage),
                    base = flow.base, items = flow.stage(stage).for_each] {
    try {
      if (chore == Chore::items) {
        done->text = share(kept.mask(read_file(Path(place.folder) / items->file, flow::max_file_size)));
      } else if (chore == Chore::diff) {
        done->text = share(kept.mask(changes_since(*base, place, kept.environment, diff_for_agent)));
      } else if (chore == Chore::before || chore == Chore::after || chore == Chore::snapshot) {
        done->result.snapshot = git::snapshot(place.folder, kept.environment).value_or("");
      } else {
        throw UserError("worktrees are not supported");
      }
    } catch (const std::exception& error) {
      done->result.error = describe(error).message;
    }
  };
  errand.services.host.loop.work(job, [done, tell = errand.teller()](const auto&) { tell(*done); });
}

input::Start starting_point(const flow::Flow& /*flow*/, const Path& folder, const Environment& environment) {
  const std::optional<git::Head> head = git::head(folder, environment);
  if (!head) return {};
  return {head->commit, {.folder = folder, .repositories = {head->root}}};
}

std::string changes_since(const std::string& base, const engine::Workplace& place, const Environment& environment,
                          size_t limit) {
  const auto tree = git::snapshot(place.folder, environment);
  if (!tree) return "";
  const git::Diff diff = git::diff(place.folder, environment, base, *tree, limit);
  return diff.patch.empty() ? "" : fmt::format("{}\n\n{}", trim(diff.stat), diff.patch);
}

}  // namespace segue::server
