#include "server/terminal_waits.h"

#include <fmt/core.h>

namespace segue::server {
namespace {

constexpr size_t most_searched = 2 << 20;

protocol::Done failure(std::string message) { return {.code = ExitCode::failed, .message = std::move(message)}; }

}  // namespace

void TerminalWaits::add(const Call& call, const Session& session, Condition condition) {
  call.resume_as(call.request());
  Wait& wait = waits_.emplace_back(Wait{call, &session, std::move(condition), session.terminal().mark()});
  if (const std::optional<Duration> timeout = wait.condition.timeout) {
    wait.timer = std::make_unique<Timer>(loop_, [this, &wait, timeout] {
      wait.call.finish(failure(fmt::format("gave up on {} after {}", wait.session->id(), exact_duration(*timeout))));
      look(*wait.session);
    });
    wait.timer->start(*timeout);
  }
  look(session);
}

std::optional<protocol::Done> TerminalWaits::judge(Wait& wait) {
  const Session& session = *wait.session;
  const Condition& condition = wait.condition;
  if (condition.pattern) {
    const pty::Terminal& terminal = session.terminal();
    const pty::Mark from{.line = std::exchange(wait.searched, terminal.mark()).line};
    if (condition.pattern->matches(terminal.screen_text()) ||
        (!terminal.modes().alternate_screen &&
         condition.pattern->matches(terminal.text_between(from, std::nullopt, most_searched).text))) {
      return protocol::Done{};
    }
  }
  if (condition.state == session.tracker().activity()) return protocol::Done{};
  if (!session.exit()) return std::nullopt;
  if (condition.exit && session.exit()->code == 0) return protocol::Done{};
  return failure(fmt::format("{} has exited: {}", session.id(), exit_text(*session.exit())));
}

void TerminalWaits::look(const Session& session) {
  waits_.remove_if([&](Wait& wait) {
    if (wait.session != &session) return false;
    wait.call.attempt([&] {
      if (const auto done = wait.call.client() ? judge(wait) : std::nullopt) wait.call.finish(*done);
    });
    return !wait.call.client();
  });
}

void TerminalWaits::on_close(Session& session) {
  for (const Wait& wait : waits_) {
    if (wait.session == &session) wait.call.finish(failure(session.id() + " was closed"));
  }
  look(session);
}

}  // namespace segue::server
