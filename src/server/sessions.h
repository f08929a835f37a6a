// Every terminal, by id.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "flow/plan.h"
#include "server/session.h"
#include "server/surroundings.h"

namespace segue::server {

inline constexpr size_t max_terminals = 2000;

struct Opening {
  std::string id;  // empty for the next of t1, t2, ...
  std::string project;
  std::string flow;
  Path folder;
  Surroundings surroundings;
  flow::Launch launch;               // with no agent for a plain command
  std::vector<std::string> command;  // in place of the profile's
  std::string resume;
  pty::Size size{.columns = 120, .rows = 40};
};

class Sessions : SessionObserver {
 public:
  explicit Sessions(Host& host) : host_(host) {}

  /// Observers must outlive this, or at least the loop.
  void add_observer(SessionObserver& observer) { observers_.push_back(&observer); }

  /// Takes up a terminal of the last server's; it sleeps until it is woken.
  void adopt(keeper::Child child);
  /// Throws UserError, or std::system_error, if it cannot be started.
  Session& open(const Opening& opening);
  /// Ends its processes and forgets it.
  void close(const std::string& id, Task then = [] {});

  Session* find(std::string_view id) const;
  /// Throws UserError for an unknown id.
  Session& at(std::string_view id) const;
  /// In the order they were opened.
  std::vector<Session*> all() const;
  Path scratch(const std::string& id) const { return host_.home.scratch() / id; }

 private:
  std::string next_id();

  void on_output(Session& session) override;
  void on_progress(Session& session) override;
  void on_change(Session& session) override;
  void on_exit(Session& session) override;

  Host& host_;
  std::vector<SessionObserver*> observers_;
  std::map<std::string, std::unique_ptr<Session>, std::less<>> sessions_;
};

}  // namespace segue::server
