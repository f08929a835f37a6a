#include "server/provenance.h"

#include <fmt/core.h>

#include "base/error.h"
#include "server/finishing.h"
#include "server/text.h"
#include "server/workplaces.h"

namespace segue::server {
namespace {

using engine::FlowState;
using engine::Round;

constexpr size_t diff_for_person = 4 << 20;

/// A text with an end to its length, however many patches go into it.
class Pages {
 public:
  void add(std::string_view paragraph) {
    if (paragraph.empty()) return;
    if (!text_.empty()) text_ += '\n';
    text_ += paragraph;
  }
  void add_diff(const git::Workplace& place, const git::Snapshot& from, const git::Snapshot& to) {
    add(git::diff(place, from, to, diff_for_person - std::min(diff_for_person, text_.size())));
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// The state holds only each stage's latest round, so the earlier ones are read from the journal.
std::map<std::string, std::vector<Round>> rounds_by_stage(const FlowState& flow) {
  std::map<std::string, std::vector<Round>> rounds;
  std::set<std::string> open;
  FlowState past{.id = flow.id};
  for (const engine::Entry& entry : flow.journal) {
    engine::apply(past, entry);
    const std::optional<size_t> i = past.find(entry.stage);
    if (!i) continue;
    const Round& round = past.stages[*i].round;
    if (round.before.empty()) {
      open.erase(entry.stage);
      continue;
    }
    if (open.insert(entry.stage).second) rounds[entry.stage].emplace_back();
    rounds[entry.stage].back() = round;
  }
  return rounds;
}

void add_round(Pages& pages, const std::string& title, const Round& round, const git::Workplace& place, bool is_live) {
  const size_t count = round.changes.size();
  std::string heading = title + " is still at work; these are its changes so far.\n";
  if (!is_live && round.after.empty()) {
    heading = title + " has no snapshot from its end.\n";
  } else if (!is_live) {
    heading =
        fmt::format("{} changed {} file{}.\n", title, count == 0 ? "no" : std::to_string(count), count == 1 ? "" : "s");
  }
  heading += protocol::describe_sharing({round.shared_with.begin(), round.shared_with.end()});
  pages.add(heading);
  if (!is_live && count + round.claims.size() > 0)
    pages.add(indented(protocol::describe_files(round.changes, round.claims), "  "));
  if (is_live || !round.after.empty())
    pages.add_diff(place, round.before, is_live ? git::snapshot(place) : round.after);
}

void add_unmerged(Pages& pages, const std::string& whose, const git::Worktree& worktree) {
  const git::Snapshot now = git::snapshot(worktree.place);
  if (now == worktree.base) return;
  pages.add(fmt::format("Not merged yet, in the worktree of {}: {}\n", whose, worktree.place.folder.string()));
  pages.add_diff(worktree.place, worktree.base, now);
}

}  // namespace

std::string flow_changes(const FlowState& flow, const Environment& environment) {
  const git::Workplace place = in_git(flow, flow.place(), environment);
  return git::diff(place, flow.base.value(), git::snapshot(place), diff_for_person);
}

std::string stage_changes(const FlowState& flow, size_t stage, const Environment& environment) {
  std::map<std::string, std::vector<Round>> all = rounds_by_stage(flow);
  Pages pages;
  for (const size_t i : flow.is_join(stage) ? flow.branches(stage) : std::vector{stage}) {
    const std::string& id = flow.stage(i).id;
    std::vector<Round>& rounds = all[id];
    const Round& latest = flow.stages[i].round;
    if (!latest.before.empty()) rounds.back() = latest;
    for (size_t n = 1; n <= rounds.size(); ++n) {
      const bool is_live = n == rounds.size() && latest.after_due;
      const std::string title = rounds.size() == 1 ? "Stage " + id : fmt::format("Round {} of stage {}", n, id);
      add_round(pages, title, rounds[n - 1], in_git(flow, is_live ? flow.place(i) : flow.home, environment), is_live);
    }
  }
  if (!pages.text().empty()) return pages.text();
  const bool unwatched = flow.is_shell(stage) && !flow.step(stage).own_worktree;
  throw UserError(
      fmt::format("stage {} has no snapshots: {}; `segue diff {}` shows the whole flow's changes", flow.stage(stage).id,
                  unwatched ? "a command has them only in a worktree of its own" : "it has not started", flow.id));
}

std::string review(const FlowState& flow, const Environment& environment) {
  Pages pages;
  if (!flow.worktree) {
    const std::string changes = flow_changes(flow, environment);
    if (!changes.empty()) pages.add(fmt::format("In {}, since the commit that the flow started on:\n", flow.folder));
    pages.add(changes);
  }
  for (const Holding& each : holdings(flow, environment)) add_unmerged(pages, each.whose(), each.worktree);
  return pages.text().empty() ? "Nothing has changed.\n" : pages.text();
}

}  // namespace segue::server
