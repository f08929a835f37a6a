// Commands that run with no terminal and no input, such as checks. Like terminals, they outlive the server.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "protocol/command.h"
#include "server/child_output.h"
#include "server/surroundings.h"

namespace segue::server {

struct JobOrder {
  std::string name;  // a job is started once for each name
  std::string command;
  Path folder;
  Surroundings surroundings;
  Time started;
  Duration timeout{};
  protocol::Access access = protocol::Access::automation;
  bool reaps = false;  // what it leaves running is ended with it
};

struct JobResult {
  bool succeeded = false;
  std::string cause;   // such as "exit status 1"
  std::string output;  // its end, as a terminal would show it
  bool started = true;
};

class Jobs {
 public:
  explicit Jobs(Host& host) : host_(host) {}

  /// Whether a key of the keeper's names a job.
  static bool owns(std::string_view key);

  void adopt(keeper::Child child);
  /// Forgets the adopted jobs that nobody has asked for again.
  void drop_unclaimed();

  /// Starts the job, or takes it up if it exists. `then` is never called before this returns. The job, and so its
  /// result, is kept until it is forgotten.
  void run(const JobOrder& order, std::function<void(const JobResult&)> then);
  /// Ends its processes and forgets it.
  void stop(const std::string& name, Task then);
  void forget(const std::string& name);

  void on_exited(const std::string& key, keeper::ExitStatus status);
  std::optional<protocol::Access> access_of(pid_t pid) const;

 private:
  struct Job;

  Job& add(keeper::Child child);

  Host& host_;
  std::map<std::string, std::shared_ptr<Job>> jobs_;  // by key
};

}  // namespace segue::server
