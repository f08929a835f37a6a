// The calls of `term wait`.
#pragma once

#include <list>
#include <optional>

#include "base/pattern.h"
#include "server/call.h"
#include "server/session.h"

namespace segue::server {

class TerminalWaits : public SessionObserver {
 public:
  /// Met by whichever part is met first.
  struct Condition {
    std::optional<Pattern> pattern;
    std::optional<agent::Activity> state;
    bool exit = false;
    std::optional<Duration> timeout;
  };

  explicit TerminalWaits(Loop& loop) : loop_(loop) {}

  void add(const Call& call, const Session& session, Condition condition);

 private:
  struct Wait {
    Call call;
    const Session* session;
    Condition condition;
    pty::Mark searched;  // text that scrolls off the screen between two looks is searched too
    std::unique_ptr<Timer> timer;
  };

  static std::optional<protocol::Done> judge(Wait& wait);
  void look(const Session& session);

  void on_output(Session& session) override { look(session); }
  void on_change(Session& session) override { look(session); }
  void on_close(Session& session) override;

  Loop& loop_;
  std::list<Wait> waits_;
};

}  // namespace segue::server
