// A model agent with seeded faults, and a person who gets in the way. The model knows what really happened.
#include <map>
#include <random>

#include "harness.h"
#include "screens.h"

namespace segue::agent {
namespace {

enum class Voice { screen, status, hooks };

SharedProfile model_profile(Voice voice) {
  static const SharedProfile plain = profile_of("");
  static const SharedProfile with_rules = profile_of(R"(
    screen = { ready = '^  \? for shortcuts', working = '^  esc to interrupt', blocked = '^┃ (.*\?)' }
    hooks.events = [{ when.hook_event_name = "UserPromptSubmit", means = "prompt" },
                    { when.hook_event_name = "Stop", means = "stop", text = "last_assistant_message" }])");
  return voice == Voice::status ? plain : with_rules;
}

class World {
 public:
  explicit World(unsigned seed)
      : random_(seed), voice_(static_cast<Voice>(seed % 3)), h_(model_profile(voice_), seed % 2 == 0) {
    draw("idle");
  }

  /// Returns how many deliveries were done.
  int play(int moves) {
    int done = 0;
    offer();
    while (moves-- > 0 && !testing::Test::HasFailure()) {
      move();
      read_input();
      if (h_.progress().reached != Reached::ended) continue;
      EXPECT_TRUE(finished_since_taken_) << task_ << " is falsely done at:\n" << h_.terminal.screen_text();
      done += 1;
      offer();
    }
    return done;
  }

 private:
  bool chance(int percent) { return static_cast<int>(random_() % 100) < percent; }

  void offer() {
    task_ = "Task " + std::to_string(++tasks_) + ".";
    taken_ = told_ = finished_since_taken_ = false;
    h_.offer(task_);
    read_input();
  }

  void move() {
    if (dialog_) {
      if (chance(50)) return h_.pass(5s);
      EXPECT_TRUE(h_.type("y"));
      dialog_ = false;
      return draw(working_ ? "working" : "idle");
    }
    if (chance(10)) return open_dialog();
    if (working_ && chance(50)) return end_turn();
    if (!working_ && box_.empty() && chance(10) && h_.type("draft")) {
      box_ += "draft";
      return draw();
    }
    const bool asks = h_.progress().hold && h_.progress().hold->needs_person;
    told_ = told_ || (asks && h_.state() != "dialog" && h_.progress().reached != Reached::intended);
    if (!working_ && (asks || box_ == "draft") && chance(50) && h_.type(box_.empty() ? "go on\r" : "\r")) {
      if (box_.empty()) box_ = "go on";
      taken_ = taken_ || told_;  // the person has taken over
      return submit();
    }
    h_.pass(Duration(random_() % 6000));
  }

  void read_input() {
    for (std::string input = h_.writes(); !input.empty(); input += h_.writes()) {
      ASSERT_FALSE(dialog_) << "typed into a dialog";
      const std::string paste = pasted(task_);
      if (input.starts_with(paste)) {
        EXPECT_EQ(++pastes_[task_], 1);
        EXPECT_EQ(box_, "") << "typed into a draft";
        EXPECT_FALSE(working_);
        if (!chance(5)) box_ = task_;
        input.erase(0, paste.size());
        chance(10) ? open_dialog() : draw();
      } else {
        ASSERT_EQ(input.front(), '\r');
        EXPECT_EQ(box_.find("draft"), std::string::npos) << "submitted a draft";
        input.erase(0, 1);
        if (!box_.empty() && !chance(20)) submit();
      }
    }
  }

  void open_dialog() {
    dialog_ = true;
    draw("blocked");
  }

  void submit() {
    taken_ = taken_ || box_ == task_;
    transcript_ = "» " + std::exchange(box_, {});
    working_ = true;
    if (voice_ == Voice::hooks) h_.hook(event("UserPromptSubmit"));
    draw("working");
  }

  void end_turn() {
    const bool well = chance(70);
    if (well && voice_ == Voice::hooks) h_.hook(stop("Finished."));
    working_ = false;
    finished_since_taken_ = taken_ && well;
    transcript_ += well ? "\n● Finished." : "\n✗ API Error: 500";
    draw(well ? "done" : "error");
    h_.pass(1s);
  }

  void draw(std::string_view state = "") {
    const std::string box = "> " + box_ + "^\n" + (working_ ? "  esc to interrupt" : "  ? for shortcuts");
    h_.print(frame(transcript_ + "\n" + (dialog_ ? "┃ Allow this?^" : box)) +
             (voice_ == Voice::status && !state.empty() ? status(state) : ""));
  }

  std::mt19937 random_;
  Voice voice_;
  Harness h_;
  std::string transcript_;
  std::string box_;
  bool dialog_ = false;
  bool working_ = false;
  int tasks_ = 0;
  std::string task_;
  bool taken_ = false;
  bool told_ = false;
  bool finished_since_taken_ = false;
  std::map<std::string, int> pastes_;
};

TEST(Property, NothingIsDoubledMisplacedOrFalselyDoneAndWorkGetsDone) {
  for (unsigned seed = 0; seed < 24 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    EXPECT_GT(World(seed).play(150), 3);
  }
}

}  // namespace
}  // namespace segue::agent
