// Random graphs, driven by random news and commands in random order.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "engine/codec.h"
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
  }
  return stages;
}

/// Gives a stage the news that takes it forward.
void help(Stand& b, const std::string& id) {
  const StageRun& run = b.run(id);
  if (run.stopping) return b.tell(input::Stopped{id});
  if (run.phase == Phase::delivering) return b.end_turn(id);
  if (run.phase == Phase::checking) return b.end_check(id, true);
  if (run.phase == Phase::approval) return b.steer(id, Verdict::approve);
  if (run.phase == Phase::stuck) return b.steer(id, Verdict::redo);
}

void meddle(Stand& b, Dice& dice, const std::string& id) {
  const StageRun& run = b.run(id);
  const bool delivering = run.phase == Phase::delivering;
  switch (dice.below(10)) {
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
  for (const Entry& entry : live.journal) {
    if (const auto* intended = std::get_if<fact::Intended>(&entry.fact)) {
      const size_t i = flow.index.at(entry.stage);
      const StageRun& run = flow.stages[i];
      for (const size_t earlier : flow.step(i).after) EXPECT_TRUE(flow.stages[earlier].is(State::done)) << "early";
      EXPECT_EQ(run.phase, Phase::queued);
      EXPECT_TRUE(run.attempts == 0 || run.cause != Cause::first) << "twice";
      EXPECT_FALSE(flow.paused || flow.suspended);
      EXPECT_TRUE(flow.terminals.at(intended->terminal).alive);
      for (const StageRun& other : flow.stages) {
        EXPECT_FALSE(other.terminal == intended->terminal && (other.phase == Phase::delivering || other.service))
            << "shared";
      }
    }
    apply(flow, decode(encode(entry)));
  }
  return flow;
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

TEST(EngineProperty, NoStageStartsEarlyOrTwiceAndTheJournalGivesTheLiveState) {
  for (unsigned seed = 0; seed < 150 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Stand b(random_stages(dice));
    for (int turn = 0; turn < 60; ++turn) {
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
    for (int round = 0; round < 50 && !b.flow.ended; ++round) {
      for (const flow::Stage& stage : b.flow.plan->flow.stages) help(b, stage.id);
    }
    EXPECT_TRUE(b.flow.ended) << portrait(b.flow);
  }
}

}  // namespace
}  // namespace segue::engine
