// A tracker on a real terminal, with the test in the places of the agent, the person, the server and the clock.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "agent/tracker.h"
#include "base/crypto.h"
#include "pty/terminal.h"

namespace segue::agent {

using namespace std::chrono_literals;

inline SharedProfile built_in(std::string_view name) { return load_profile(name, "/nonexistent"); }
inline SharedProfile profile_of(std::string_view rules) {
  return parse_profile("bot", "command = ['bot']\n" + std::string(rules), "bot.toml");
}

inline std::string status(std::string_view state, std::string_view message = "") {
  return "\x1b]7501;state=" + std::string(state) + (message.empty() ? "" : ":msg=" + to_base64(message)) + "\a";
}
inline std::string pasted(std::string_view text) { return "\x1b[200~" + std::string(text) + "\x1b[201~"; }

class Harness {
 public:
  /// With `crashes`, the server dies before each input, and the next one has only the last save.
  explicit Harness(SharedProfile profile, bool crashes = false, Session session = {}, TrackerOptions options = {})
      : profile_(std::move(profile)),
        crashes_(crashes),
        options_(std::move(options)),
        tracker(profile_, terminal, std::move(session), options_, now) {
    saved_ = tracker.save();
  }

  /// LF stands for CR LF.
  void print(std::string_view bytes) {
    act([&] {
      for (const char byte : bytes) terminal.feed(byte == '\n' ? std::string_view("\r\n") : std::string_view(&byte, 1));
      tracker.observe(now);
    });
  }
  void offer(std::string text, std::string until = "", bool require_report = false) {
    const Delivery delivery{"d" + std::to_string(++offers_), share(std::move(text)), std::move(until), require_report};
    act([&] { tracker.offer(delivery, now); });
  }
  void withdraw() {
    act([&] { tracker.withdraw(now); });
  }
  void pause(bool paused) {
    act([&] {
      tracker.pause(paused);
      tracker.observe(now);
    });
  }
  void hook(std::string_view json) {
    act([&] { tracker.hook(json, now); });
  }
  void report(Report report, std::string_view message) {
    act([&] { tracker.report(report, message, now); });
  }
  bool type(std::string_view input) {
    bool admitted = false;
    act([&] { admitted = tracker.admit(input, now); });
    return admitted;
  }
  void exit(std::string_view cause) {
    act([&] { tracker.exited(cause, now); });
  }

  void stop_crashing() { crashes_ = false; }

  /// Wakes the tracker at its deadlines, and at no other time.
  void pass(Duration length) {
    const Time end = now + length;
    while (tracker.deadline() && *tracker.deadline() <= end) {
      ASSERT_GT(*tracker.deadline(), now);
      now = *tracker.deadline();
      tracker.observe(now);
      serve();
    }
    now = end;
  }

  /// What has been written since the last call.
  std::string writes() { return std::exchange(written_, {}); }
  const Progress& progress() const { return tracker.progress(); }
  /// "done", "failed", the hold, or else how far the delivery has come.
  std::string state() const {
    if (progress().reached == Reached::ended) return progress().succeeded ? "done" : "failed";
    return std::string(progress().hold ? name_of(progress().hold->why) : name_of(progress().reached));
  }
  std::string reason() const { return progress().hold ? progress().hold->text : progress().cause; }
  std::string output() const { return std::string(view(progress().output)); }

 private:
  template <class Input>
  void act(Input input) {
    if (crashes_) {
      tracker = Tracker::restore(profile_, terminal, saved_, options_);
      revision_ = tracker.revision();
      tracker.observe(now);
      serve();
    }
    input();
    serve();
    pass(200ms);  // longer than the tracker puts off reading the screen
  }

  void serve() {
    for (;;) {
      const bool changed = std::exchange(revision_, tracker.revision()) != revision_;
      if (changed) saved_ = tracker.save();
      const std::string bytes = tracker.take_write();
      if (bytes.empty()) return;
      EXPECT_TRUE(changed) << "a write with no save";
      written_ += bytes;
      tracker.write_finished(now);
    }
  }

  SharedProfile profile_;
  bool crashes_;
  TrackerOptions options_;
  std::string saved_;
  uint64_t revision_ = 0;
  std::string written_;
  int offers_ = 0;

 public:
  Time now{1'800'000'000s};
  pty::Terminal terminal{{.columns = 80, .rows = 24}};
  Tracker tracker;
};

/// Each test runs with a server that lives, and with one that dies at every step.
class CrashingOrNot : public testing::TestWithParam<bool> {};

}  // namespace segue::agent
