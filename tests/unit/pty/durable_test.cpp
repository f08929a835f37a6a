#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "property.h"
#include "state.h"
#include "support.h"

namespace segue::pty {
namespace {

constexpr size_t scrollback = 50;

TEST(Recovery, AtAnyPointEqualsTheUninterruptedTerminal) {
  check_property([] {
    const Size size = pick_size();
    const Region region(scrollback);
    Terminal plain(size, scrollback);
    std::optional<DurableTerminal> durable(std::in_place, region.bytes(), size, scrollback);
    const auto recover = [&] { durable.emplace(region.bytes(), Size{}, scrollback); };
    split_at_random(concatenated(pick_pieces(any_output)), [&](std::string_view part) {
      plain.feed(part);
      part.copy(durable->read_buffer().data(), part.size());
      pick(0, 5) == 0 ? recover() : durable->commit(part.size());
      if (pick(0, 3) == 0) RC_ASSERT(durable->take_replies() == plain.take_replies());
      if (pick(0, 3) == 0) durable->set_default_colours({});  // Makes a checkpoint.
      if (pick(0, 9) == 0) {
        plain.resize(pick_size());
        durable->resize(plain.size());
      }
      if (pick(0, 2) == 0) recover();
    });
    RC_ASSERT(state_of(durable->terminal()) == state_of(plain));
    RC_ASSERT(durable->take_replies() == plain.take_replies());
  });
}

/// Runs `work` in a child, which is killed `microseconds` in. Where that falls differs from run to run.
void kill_during(suseconds_t microseconds, const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    sigevent event{.sigev_signo = SIGKILL, .sigev_notify = SIGEV_SIGNAL};
    timer_t timer{};
    const itimerspec when{.it_value = {.tv_nsec = microseconds * 1000}};
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 || timer_settime(timer, 0, &when, nullptr) != 0) _exit(1);
    work();
    for (;;) pause();
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  ASSERT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

TEST(Recovery, AfterRealKillsLosesAndRepeatsNothing) {
  // Long lines turn the history's blocks over quickly. Resizes come at fixed places in the output.
  std::string output;
  for (int i = 0; output.size() < 1'000'000; ++i) {
    output += "\x1b]133;C\a\x1b[3" + std::to_string(i % 8) + "m" + std::to_string(i) + repeated("語─ab", 30) + "\r\n";
  }
  constexpr size_t stretch = 50'000;
  const auto play = [&](auto& terminal, size_t from) {
    for (size_t at = from; at < output.size(); at += 1000 - at % 1000) {
      terminal.resize({at / stretch % 2 == 0 ? 200 : 70, 10});
      terminal.feed(std::string_view(output).substr(at, 1000 - at % 1000));
    }
  };
  Terminal plain({}, scrollback);
  play(plain, 0);

  const Region region(scrollback);
  const auto resume = [&] {
    DurableTerminal durable(region.bytes(), {}, scrollback);
    play(durable, durable->bytes_fed());
  };
  for (int round = 1; round <= 150; ++round) kill_during(round * 37, resume);
  resume();
  const DurableTerminal last(region.bytes(), {}, scrollback);
  EXPECT_EQ(last->bytes_fed(), output.size());
  EXPECT_EQ(state_of(last.terminal()), state_of(plain));
}

TEST(Recovery, KeepsOnlyTheRepliesThatWereNotTaken) {
  const Region region(scrollback);
  DurableTerminal first(region.bytes(), {}, scrollback);
  first.feed("\x1b[c");
  first.take_replies();
  first.feed("\x1b[5n");
  EXPECT_EQ(DurableTerminal(region.bytes(), {}, scrollback).take_replies(), "\x1b[0n");
  EXPECT_EQ(DurableTerminal(region.bytes(), {}, scrollback).take_replies(), "");
}

TEST(Recovery, AnUnknownLayoutGivesABlankTerminal) {
  const Region region(scrollback);
  std::ranges::fill(region.bytes().first(1 << 20), std::byte{0x55});
  DurableTerminal(region.bytes(), {5, 5}, scrollback).feed("new");
  EXPECT_EQ(DurableTerminal(region.bytes(), {}, scrollback)->history_text(), "new");
}

TEST(Frames, AViewerSeesTheLastWholeOneBeforeTheNextOpens) {
  const Region region(scrollback);
  DurableTerminal durable(region.bytes(), {}, scrollback);
  const std::string_view bytes = "\x1b[?2026hwhole\x1b[?2026l\x1b[?2026h\rha";
  std::string seen;
  durable.commit(bytes.copy(durable.read_buffer().data(), bytes.size()), [&] { seen = durable->screen_text(); });
  EXPECT_EQ(seen, "whole");
  EXPECT_EQ(durable->screen_text(), "haole");
}

TEST(Region, OnlyThePagesInUseAreTouched) {
  const Region region(default_scrollback);
  const auto touched = [&] {
    const auto page = static_cast<size_t>(getpagesize());
    std::vector<unsigned char> resident(region.bytes().size() / page);
    EXPECT_EQ(mincore(region.bytes().data(), region.bytes().size(), resident.data()), 0);
    return page * static_cast<size_t>(std::ranges::count(resident, 1));
  };
  DurableTerminal durable(region.bytes(), {120, 40});
  durable.feed("$ ");
  EXPECT_LE(touched(), 2 * getpagesize());
  durable.feed(repeated(repeated("x", 48) + "\r\n", 40'000));
  durable.resize({100, 40});
  EXPECT_LE(touched(), 50 * default_scrollback + 200'000);
}

}  // namespace
}  // namespace segue::pty
