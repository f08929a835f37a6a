// Random graphs, driven by random news and commands in random order.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "base/error.h"
#include "engine/codec.h"
#include "flow/graph.h"
#include "stand.h"

namespace segue::engine {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  size_t below(size_t count) { return engine_() % count; }
  bool one_in(size_t count) { return below(count) == 0; }

 private:
  std::mt19937 engine_;
};

std::vector<std::string> random_stages(Dice& dice) {
  std::vector<std::string> stages(1 + dice.below(8));
  for (size_t i = 0; i < stages.size(); ++i) {
    std::string& keys = stages[i] = fmt::format("id='s{}', {}='x'", i, dice.one_in(2) ? "run" : "instruction");
    if (i > 0 && dice.one_in(3)) {
      keys += dice.one_in(2) ? fmt::format(", after=['s{}']", dice.below(i))
                             : fmt::format(", alongside='s{}'", dice.below(i));
    }
    for (const char* key : {", verify='make'", ", approval=true", ", timeout='1m'"}) keys += dice.one_in(4) ? key : "";
    const bool is_agent = keys.find("instruction") != std::string::npos;
    if (dice.one_in(4)) {
      keys += ", for_each=['p', 'q', 'r'], max_parallel=2";
    } else if (is_agent && i > 0 && stages[i - 1].find("instruction") != std::string::npos &&
               keys.find("='s", 4) == std::string::npos && keys.find("after") == std::string::npos && dice.one_in(2)) {
      keys += fmt::format(", returns_to='s{}', after=['s{}']", i - 1, i - 1);
    } else if (is_agent) {
      keys += ", role='architect'";
    }
  }
  return stages;
}

void ready_scouts(Stand& b) {
  for (const std::string& scout : std::set(b.flow.scouts)) b.tell(input::Observed{.terminal = scout, .ready = true});
}

/// Gives a stage the news that takes it forward.
void help(Stand& b, const std::string& id) {
  const StageRun& run = b.run(id);
  if (run.stopping) return b.tell(input::Stopped{id});
  if (run.chore) return b.do_chore(id);
  if (run.phase == Phase::delivering) return b.report(id, {.verdict = Review::approve});
  if (run.phase == Phase::checking) return b.end_check(id, true);
  if (run.phase == Phase::approval) return b.steer(id, Verdict::approve);
  if (run.phase == Phase::stuck) return b.steer(id, Verdict::redo);
}

void meddle(Stand& b, Dice& dice, const std::string& id) {
  const StageRun& run = b.run(id);
  const bool delivering = run.phase == Phase::delivering;
  switch (dice.below(16)) {
    case 9: return b.tell(input::Replay{static_cast<input::Replayed>(dice.below(3)), id, "", dice.one_in(3)});
    case 10: return delivering ? b.report(id, {.verdict = Review::send_back}) : void();
    case 11: return delivering ? b.report(id, {.handoffs = {{dice.one_in(2) ? "backend" : "frontend", "do"}}}) : void();
    case 12: return run.does(Chore::merge) ? b.do_chore(id, {"file"}) : void();
    case 13: b.tree += "x"; return;
    case 14: return ready_scouts(b);
    case 0: return b.steer(id, static_cast<Verdict>(dice.below(7)), "note");
    case 1: return b.end_check(id, false);
    case 2: return b.tell(dice.one_in(2) ? Input(input::Pause{}) : Input(input::Resume{}));
    case 3: return b.tell(dice.one_in(3) ? Input(input::KeeperLost{}) : Input(input::EnvironmentSupplied{}));
    case 4: return b.pass(std::chrono::seconds(25));
    case 5: return b.tell(input::TerminalEnded{run.terminal, "crashed"});
    case 6: return delivering ? b.observe(id, {.reached = agent::Reached::ended, .cause = "failed"}) : void();
    case 7: return delivering ? b.hold(id, static_cast<agent::Wait>(dice.below(11)), dice.one_in(2)) : void();
    case 8:
      return delivering ? b.observe(id, {.reached = agent::Reached::ended,
                                         .succeeded = true,
                                         .still_running = b.flow.is_shell(b.flow.index.at(id))})
                        : void();
    default: return b.tell(input::Tick{});
  }
}

/// Checks each delivery against the state just before it, in a second fold of the stored journal.
FlowState replay_and_audit(const FlowState& live) {
  FlowState flow{.id = live.id};
  std::set<std::string> asked_for;  // stages with a stated cause to be delivered again
  for (const Entry& entry : live.journal) {
    if (const auto* intended = std::get_if<fact::Intended>(&entry.fact)) {
      const size_t i = flow.index.at(entry.stage);
      const StageRun& run = flow.stages[i];
      for (const size_t earlier : flow.step(i).after) EXPECT_TRUE(flow.stages[earlier].is(State::done)) << "early";
      EXPECT_EQ(run.phase, Phase::queued);
      EXPECT_TRUE(asked_for.erase(entry.stage) > 0 || run.attempts.empty()) << "twice";
      EXPECT_LT(flow.spending.tokens, flow.plan->flow.max_tokens.value_or(1'000'000)) << "past the budget";
      EXPECT_TRUE(flow.unmeasured.empty() || !flow.plan->flow.max_tokens) << "before the last turn was counted";
      const auto in_turn = std::ranges::count(flow.stages, Phase::delivering, &StageRun::phase);
      const auto waiting = std::ranges::count_if(
          live.journal, [](const Entry& e) { return std::holds_alternative<fact::Held>(e.fact); });
      EXPECT_LT(in_turn, flow.plan->flow.max_parallel.value_or(1000) + waiting) << "past max_parallel";
      EXPECT_FALSE(flow.paused || flow.suspended);
      EXPECT_TRUE(flow.terminals.at(intended->terminal).alive);
      for (const StageRun& other : flow.stages) {
        EXPECT_FALSE(other.terminal == intended->terminal && (other.phase == Phase::delivering || other.service))
            << "shared";
      }
    }
    const auto* queued = std::get_if<fact::Queued>(&entry.fact);
    if ((queued && queued->cause != Cause::first) || std::holds_alternative<fact::Restored>(entry.fact))
      asked_for.insert(entry.stage);
    apply(flow, decode(encode(entry)));
  }
  return flow;
}

flow::Links links_of(const FlowState& flow) {
  flow::Links links;
  for (const flow::Step& step : flow.plan->steps) links.push_back(step.after);
  return links;
}

std::string portrait(const FlowState& flow) {
  std::string text =
      fmt::format("{} {}", name_of(standing(flow).state), deadline(flow).value_or(Time{}).time_since_epoch().count());
  for (size_t i = 0; i < flow.stages.size(); ++i) {
    const Standing now = standing(flow, i);
    text += fmt::format("\n{} {} {} {}", name_of(now.state), now.reason, basis(flow, i), view(flow.stages[i].output));
  }
  for (const Action& action : outstanding(flow)) text += "\n" + describe(action);
  return text;
}

TEST(EngineProperty, NoStageStartsEarlyTwiceOrPastTheBudgetAndTheJournalGivesTheLiveState) {
  for (unsigned seed = 0; seed < 150 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    std::string top = "team = ['backend', 'frontend']\n";
    for (const char* key : {"max_tokens = 550\n", "max_parallel = 2\n", "setup = 'make'\n"})
      top += dice.one_in(3) ? key : "";
    const bool in_git = dice.one_in(2);
    if (in_git && dice.one_in(3)) top += "worktree = true\n";
    Stand b(random_stages(dice), top, in_git);
    b.usage.tokens = agent::Tokens{.input = 100};
    for (int turn = 0; turn < 150; ++turn) {
      const std::string id = b.flow.stage(dice.below(b.flow.stages.size())).id;
      const size_t length = b.flow.journal.size();
      try {
        dice.one_in(2) ? help(b, id) : meddle(b, dice, id);
      } catch (const UserError&) {
        EXPECT_EQ(b.flow.journal.size(), length) << "a refusal changed the flow";
      }
    }
    EXPECT_EQ(portrait(replay_and_audit(b.flow)), portrait(b.flow));

    // Whatever has happened, it ends once all goes well.
    b.tell(input::EnvironmentSupplied{});
    if (b.flow.paused) b.tell(input::Resume{});
    flow::Plan uncapped = *b.flow.authored;
    uncapped.flow.max_tokens.reset();
    b.tell(input::Edit{std::make_shared<const flow::Plan>(uncapped)});
    for (int round = 0; round < 300 && !b.flow.ended; ++round) {
      ready_scouts(b);
      for (size_t i = 0; i < b.flow.stages.size(); ++i) help(b, std::string(b.flow.stage(i).id));
    }
    EXPECT_TRUE(b.flow.ended) << portrait(b.flow);
    EXPECT_EQ(flow::running_order(links_of(b.flow)).size(), b.flow.stages.size()) << "a cycle";
  }
}

}  // namespace
}  // namespace segue::engine
