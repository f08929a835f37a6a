// From a stage that is ready to its delivery.
#include <fmt/core.h>

#include <algorithm>

#include "engine/decision.h"
#include "engine/obstacles.h"
#include "engine/prompts.h"
#include "flow/limits.h"

namespace segue::engine {
namespace {

void open_terminal(Decision& d, size_t i, const flow::Launch& launch, const std::string& resume) {
  const fact::Opened opened{fmt::format("{}.{}", d.flow.id, d.flow.terminals.size() + 1), launch, resume,
                            d.flow.place(i).folder};
  d.record(i, opened);
  d.act(action::OpenTerminal{opened.terminal, opened.launch, opened.resume, opened.folder});
}

/// The live terminal for a stage's next delivery, or nothing if a person must decide.
std::optional<std::string> secure_terminal(Decision& d, size_t i) {
  std::string id = terminal_to_continue(d.flow, i);
  const StageRun& run = d.flow.stages[i];
  if (id.empty()) {
    open_terminal(d, i, launch_of(d.flow, i), "");
    return run.terminal;
  }
  const TerminalRun& terminal = d.flow.terminals.at(id);
  const auto holder = d.flow.holder(id);
  const bool taken = holder && *holder != i;
  if (terminal.alive && !taken) return id;

  // A new shell is not where the last one was, so running the commands there unasked could do harm.
  const bool builds_on_it = d.flow.step(i).continues && (run.attempts.empty() || d.flow.is_shell(i));
  if ((taken || (terminal.conversation.empty() && builds_on_it)) && run.cause != Cause::redo) {
    const std::string why = taken ? "is held by the running command of " + d.flow.stage(*holder).id : "is gone";
    d.record(
        i, fact::Stuck{fmt::format("the terminal that it would continue {}; delivered again, it gets a new one", why)});
    return std::nullopt;
  }
  open_terminal(d, i, terminal.launch, terminal.conversation);
  return run.terminal;
}

void deliver(Decision& d, size_t i) {
  const std::optional<std::string> terminal = secure_terminal(d, i);
  if (!terminal) return;
  std::string text = next_delivery(d.flow, i);
  if (text.size() > flow::max_delivery_size) {
    return d.fail(i, fmt::format("with the outputs that it quotes, its instruction is {} KiB and the limit is {} KiB",
                                 text.size() / 1024, flow::max_delivery_size / 1024));
  }
  d.record(i, fact::Intended{d.fresh_id('d'), *terminal}, share(std::move(text)));
  d.act(deliver_action(d.flow, i));
}

std::optional<Chore> next_preparation(const FlowState& flow, size_t i) {
  const StageRun& run = flow.stages[i];
  if (!flow.in_git()) return std::nullopt;
  if (flow.plan->flow.worktree && !flow.worktree) return Chore::flow_worktree;
  if (run.needs_setup) return Chore::setup;
  if (flow.is_join(i)) return std::nullopt;
  if (run.round.rewind) return Chore::rewind;
  if (flow.wants_worktree(i) && !run.worktree) return Chore::worktree;
  if (!run.round.before_taken && (!flow.is_shell(i) || run.worktree)) return Chore::before;
  if (flow.step(i).wants_diff && !run.diff) return Chore::diff;
  return std::nullopt;
}

std::vector<std::string> items_of_source(const FlowState& flow, size_t join) {
  const size_t source = flow.index.at(flow.stage(join).for_each->stage);
  std::vector<std::string> items;
  for (const size_t i : flow.is_join(source) ? flow.branches(source) : std::vector{source}) {
    const std::string_view output = flow.stages[i].result.skipped ? "" : view(flow.stages[i].output);
    std::ranges::move(flow.is_shell(i) ? flow::items_in_lines(output) : flow::items_in_reply(output),
                      std::back_inserter(items));
  }
  return items;
}

void list_items(Decision& d, size_t i) {
  const flow::ForEach& source = *d.flow.stage(i).for_each;
  if (!source.file.empty()) return d.start_chore(i, Chore::items);
  fan_out(d, i, source.stage.empty() ? source.items : items_of_source(d.flow, i));
}

}  // namespace

void fan_out(Decision& d, size_t stage, const std::vector<std::string>& items) {
  if (items.size() + d.flow.stages.size() > flow::max_stages) {
    return d.fail(stage, fmt::format("it has {} items, and with its branches a flow can have {} stages", items.size(),
                                     flow::max_stages));
  }
  std::string text;
  for (const std::string& item : items) {
    if (item.size() > flow::max_param_size)
      return d.fail(stage, fmt::format("an item is longer than {} KiB", flow::max_param_size >> 10));
    if (item.find(masked_mark) != std::string::npos) {
      return d.record(stage, fact::Stuck{"an item holds the value of a secret variable, which Segue does not store: " +
                                         summary_line(item, 80)});
    }
    text.append(printable(item)).push_back('\0');
  }
  d.record(stage, fact::FannedOut{items.size()}, share(std::move(text)));
}

void list_again(Decision& d, const std::string& source) {
  std::vector<std::string> joins;
  for (const auto& [id, items] : d.flow.growth.items) {
    const size_t join = d.flow.index.at(id);
    const bool at_rest =
        std::ranges::none_of(d.flow.branches(join), [&](size_t i) { return d.flow.active.contains(i); });
    if (d.flow.stage(join).for_each->stage == source && d.flow.stages[join].phase == Phase::planned && at_rest)
      joins.push_back(id);
  }
  for (const std::string& id : joins) {
    const std::vector<std::string> old = d.flow.growth.items.at(id);
    std::vector<std::string> items = items_of_source(d.flow, d.flow.index.at(id));
    const size_t count = items.size();
    if (items == old) continue;
    // A branch keeps its history, so one that has no item now stays, and is skipped.
    if (count < old.size()) items.insert(items.end(), old.begin() + static_cast<ptrdiff_t>(count), old.end());
    fan_out(d, d.flow.index.at(id), items);
    const std::vector<size_t> branches = d.flow.branches(d.flow.index.at(id));
    for (size_t n = 0; n < old.size(); ++n) {
      if (n >= count) {
        d.record(branches[n], fact::Queued{.cause = Cause::skip});
      } else if (items[n] != old[n] || d.flow.stages[branches[n]].result.skipped) {
        d.record(branches[n], fact::Restored{});
      }
    }
  }
}

void start(Decision& d, size_t stage) {
  const std::optional<Chore> chore = next_preparation(d.flow, stage);
  if (!chore) return d.flow.is_join(stage) ? list_items(d, stage) : deliver(d, stage);
  // A snapshot from this same instant serves the next stage too.
  const auto& latest = d.latest_snapshot;
  if (chore == Chore::before && latest && latest->first == d.flow.place(stage).folder) {
    return d.record(stage, fact::ChoreDone{{.snapshot = latest->second}, Chore::before});
  }
  d.start_chore(stage, *chore);
}

void open_ahead(Decision& d) {
  std::set<std::string> running{std::string(flow::shell_agent)};
  for (const auto& [id, terminal] : d.flow.terminals) {
    if (terminal.alive) running.insert(terminal.launch.agent);
  }
  for (const std::vector<size_t>& wave : flow::waves(*d.flow.plan)) {
    for (const size_t i : wave) {
      const flow::Step& step = d.flow.step(i);
      const StageRun& run = d.flow.stages[i];
      if (run.phase != Phase::planned || !run.attempts.empty() || step.continues) continue;
      if (running.insert(step.launch.agent).second) open_terminal(d, i, step.launch, "");
    }
  }
}

}  // namespace segue::engine
