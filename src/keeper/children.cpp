#include "keeper/children.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "base/subprocess.h"
#include "keeper/launch.h"

namespace segue::keeper {

const Child& Children::spawn(const Spawn& spawn) {
  if (const auto found = held_.find(spawn.key); found != held_.end()) return found->second.child;
  return held_.emplace(spawn.key, Held{.child = launch(spawn, descriptor_limit_)}).first->second.child;
}

void Children::write(const std::string& key, uint64_t number, std::string bytes) {
  const auto found = held_.find(key);
  if (found == held_.end() || number <= found->second.child.last_write) return;
  Held& held = found->second;
  held.child.last_write = number;
  if (held.child.exit || held.waiting + bytes.size() > max_waiting_input) {
    held.child.writing = false;
    announce_(Written{.key = key, .number = number});
    return;
  }
  held.child.writing = true;
  held.waiting += bytes.size();
  held.inputs.push_back({.number = number, .bytes = std::move(bytes)});
  type(held);
}

void Children::hang_up(const std::string& key) {
  if (const auto found = held_.find(key); found != held_.end()) {
    abandon_inputs(found->second);
    found->second.child.master.reset();
  }
}

void Children::ended(pid_t pid, int wait_status) {
  for (auto& [key, held] : held_) {
    if (held.child.pid != pid || held.child.exit) continue;
    abandon_inputs(held);
    held.child.exit = {.code = shell_code(wait_status), .signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0};
    announce_(Exited{.key = key, .status = *held.child.exit});
  }
}

void Children::watch(std::vector<pollfd>& watched) const {
  for (const auto& [key, held] : held_) {
    if (!held.inputs.empty()) watched.push_back({.fd = held.child.master.get(), .events = POLLOUT});
  }
}

void Children::resume(const pollfd& master) {
  for (auto& [key, held] : held_) {
    if (held.child.master.get() != master.fd) continue;
    if (master.revents == POLLOUT) {
      type(held);
    } else {
      abandon_inputs(held);
    }
  }
}

std::vector<const Child*> Children::all() const {
  std::vector<const Child*> children;
  children.reserve(held_.size());
  for (const auto& [key, held] : held_) children.push_back(&held.child);
  return children;
}

void Children::type(Held& held) {
  while (!held.inputs.empty()) {
    Input& input = held.inputs.front();
    const std::string_view rest = std::string_view(input.bytes).substr(input.typed);
    const ssize_t count = ::write(held.child.master.get(), rest.data(), rest.size());
    if (count < 0 && errno != EAGAIN) abandon_inputs(held);
    if (count < 0) return;
    input.typed += static_cast<size_t>(count);
    if (input.typed < input.bytes.size()) return;
    finish_input(held);
  }
}

void Children::finish_input(Held& held) {
  const Input input = std::move(held.inputs.front());
  held.inputs.pop_front();
  held.waiting -= input.bytes.size();
  if (input.number == held.child.last_write) held.child.writing = false;
  announce_(Written{.key = held.child.key, .number = input.number});
}

void Children::abandon_inputs(Held& held) {
  while (!held.inputs.empty()) finish_input(held);
}

}  // namespace segue::keeper
