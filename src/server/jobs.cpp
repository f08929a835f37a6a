#include "server/jobs.h"

#include "base/error.h"

namespace segue::server {
namespace {

constexpr std::string_view prefix = "job/";
constexpr pty::Size screen{.columns = 200, .rows = 10};
constexpr size_t kept_lines = 2000;
constexpr size_t kept_output = 256 << 10;

/// As in a `run` stage, the first failing command or pipeline is the end, but not a writer that its reader cut short.
std::string strict_script(const std::string& command) {
  return R"(__segue_judge() { (($1 == 0 || $1 == 141 && ${!#} == 0)) || exit "$1"; }; set -E -o pipefail; )"
         R"(trap '__segue_judge $? "${PIPESTATUS[@]}"' ERR; )" +
         command + "\n\n" + R"(__segue_judge $? "${PIPESTATUS[@]}")";
}

std::string key_of(const std::string& name) { return std::string(prefix) + name; }

}  // namespace

struct Jobs::Job {
  Job(Host& host, keeper::Child started)
      : child(std::move(started)), output(host, child.key, screen, kept_lines), timer(host.loop, [this, &host] {
          if (child.exit) return report();
          timed_out = true;
          host.reaper.end(tree(), [] {});
        }) {
    if (output.terminal().bytes_fed() == 0) output.durable().feed("\x1b[20h");  // a pipe's LF is also a CR
    output.hold_writes(true);
    output.connect(std::move(child.master), [] {});
  }

  keeper::Tree tree() const { return {.root = child.exit ? 0 : child.pid, .mark = "SEGUE_JOB=" + child.key}; }

  void report() {
    if (!then) return;
    timer.stop();
    output.drain();
    const JobResult result{.succeeded = child.exit->code == 0 && !timed_out,
                           .cause = timed_out ? "timed out after " + exact_duration(timeout) : exit_text(*child.exit),
                           .output = output.terminal().text_between({}, std::nullopt, kept_output).text};
    const auto callback = then;  // which may forget this job
    callback(result);
  }

  keeper::Child child;
  ChildOutput output;
  Timer timer;
  Duration timeout{};
  bool timed_out = false;
  protocol::Access access = protocol::Access::anyone;
  std::function<void(const JobResult&)> then;
};

bool Jobs::owns(std::string_view key) { return key.starts_with(prefix); }

Jobs::Job& Jobs::add(keeper::Child child) {
  const std::string key = child.key;
  return *(jobs_[key] = std::make_shared<Job>(host_, std::move(child)));
}

void Jobs::adopt(keeper::Child child) { add(std::move(child)); }

void Jobs::drop_unclaimed() {
  std::vector<std::string> names;
  for (const auto& [key, job] : jobs_) {
    if (!job->then) names.push_back(key.substr(prefix.size()));
  }
  for (const std::string& name : names) forget(name);
}

void Jobs::run(const JobOrder& order, std::function<void(const JobResult&)> then) {
  const std::string key = key_of(order.name);
  if (!jobs_.contains(key)) {
    try {
      Environment environment = child_environment(order.surroundings.environment, host_.home, order.folder);
      environment["SEGUE_JOB"] = key;
      add(host_.link.spawn({.key = key,
                            .kind = keeper::ChildKind::pipe,
                            .program = require_program("bash", environment, order.folder),
                            .argv = {"bash", "--norc", "-c", strict_script(order.command)},
                            .environment = environment,
                            .folder = order.folder,
                            .umask = order.surroundings.umask}));
    } catch (const std::exception& error) {
      const JobResult result{.cause = describe(error).message, .started = false};
      return host_.loop.work([] {}, [then = std::move(then), result](const auto&) { then(result); });
    }
  }
  Job& job = *jobs_.at(key);
  job.then = [&reaper = host_.reaper, &job, reaps = order.reaps, then = std::move(then)](const JobResult& result) {
    if (reaps) reaper.end(job.tree(), [] {});
    then(result);
  };
  job.timeout = order.timeout;
  job.access = order.access;
  job.timer.set(job.child.exit ? now() : order.started + order.timeout);
}

void Jobs::stop(const std::string& name, Task then) {
  const auto found = jobs_.find(key_of(name));
  if (found != jobs_.end()) found->second->then = [](const JobResult&) {};
  host_.reaper.end(found == jobs_.end() ? keeper::Tree{} : found->second->tree(), [this, name, then = std::move(then)] {
    forget(name);
    then();
  });
}

void Jobs::forget(const std::string& name) {
  const std::string key = key_of(name);
  if (jobs_.erase(key) == 0) return;
  host_.link.release(key);
  host_.memory.remove(key);
}

void Jobs::on_exited(const std::string& key, keeper::ExitStatus status) {
  const auto found = jobs_.find(key);
  if (found == jobs_.end()) return;
  found->second->child.exit = status;
  found->second->report();
}

std::optional<protocol::Access> Jobs::access_of(pid_t pid) const {
  for (const auto& [key, job] : jobs_) {
    if (job->child.pid == pid && !job->child.exit) return job->access;
  }
  return std::nullopt;
}

}  // namespace segue::server
