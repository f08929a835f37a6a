#include "server/sessions.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/crypto.h"
#include "flow/library.h"

namespace segue::server {
namespace {

std::string random_uuid() {
  const std::string hex = random_hex(16);
  return fmt::format("{}-{}-4{}-a{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(13, 3), hex.substr(17, 3),
                     hex.substr(20));
}

/// A role's folder in one project, which lasts.
Path make_memory(const Home& home, const Path& project, const std::string& role) {
  const std::string name =
      fmt::format("{}-{}", head(project.filename().string(), 40), sha256_hex(project.string()).substr(0, 12));
  const Path folder = home.state / "memory" / name / role;
  std::filesystem::create_directories(folder);
  std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
  return folder;
}

}  // namespace

void Sessions::adopt(keeper::Child child) {
  const std::string id = child.key;
  SessionObserver& observer = *this;
  sessions_.emplace(id, std::make_unique<Session>(host_, observer, std::move(child)));
}

std::string Sessions::next_id() {
  auto& count = *reinterpret_cast<uint64_t*>(host_.memory.open("terminal-count", sizeof(uint64_t)).data());
  return fmt::format("t{}", ++count);
}

Session& Sessions::open(const Opening& opening) {
  if (sessions_.size() >= max_terminals) {
    throw UserError(
        fmt::format("{} terminals are open, which is the limit; `segue term close` frees one", max_terminals));
  }
  const flow::Settings settings = flow::Library(host_.home, opening.project).settings(flow::Scope::user);
  SessionInfo info{.id = opening.id.empty() ? next_id() : opening.id,
                   .project = opening.project,
                   .flow = opening.flow,
                   .agent = opening.launch.agent,
                   .channel = random_hex(16),
                   .scrollback = static_cast<size_t>(settings.scrollback),
                   .stall = settings.stall,
                   .opened = now()};
  const std::string id = info.id;

  agent::CommandLine line{.environment =
                              child_environment(opening.surroundings.environment, host_.home, opening.folder)};
  line.environment["TERM"] = "xterm-256color";
  line.environment["COLORTERM"] = "truecolor";
  line.environment["SEGUE_TERMINAL"] = id;
  line.environment["SEGUE_CHANNEL"] = info.channel;
  line.environment.erase("SEGUE_MEMORY");
  if (!opening.launch.role.empty()) {
    line.environment["SEGUE_MEMORY"] = make_memory(host_.home, opening.project, opening.launch.role);
  }
  agent::SharedProfile profile = Session::plain_profile();
  if (!info.agent.empty()) {
    profile = agent::load_profile(info.agent, host_.home.config);
    line = agent::command_line(*profile, opening.launch,
                               {program_path("segue"), scratch(id), line.environment, random_uuid(), opening.resume});
    std::filesystem::create_directories(scratch(id));
    for (const agent::LaunchFile& file : line.files) write_scratch_file(file.path, file.text);
  }
  if (!opening.command.empty()) {
    line.argv = opening.command;
    line.session = {};
  }
  info.command = opening.command.empty() ? line.argv.at(0) : summary_line(join(opening.command, " "), 200);

  const keeper::Spawn spawn{.key = id,
                            .program = require_program(line.argv.at(0), line.environment, opening.folder),
                            .argv = line.argv,
                            .environment = line.environment,
                            .folder = opening.folder,
                            .umask = opening.surroundings.umask,
                            .columns = opening.size.columns,
                            .rows = opening.size.rows,
                            .subreaper = info.agent == flow::shell_agent};
  Session::erase(host_, id);  // the last server may have died while opening it
  SessionObserver& observer = *this;
  try {
    sessions_.emplace(id, std::make_unique<Session>(host_, observer, std::move(info), profile, line.session, spawn));
  } catch (const std::exception&) {
    Session::erase(host_, id);
    throw;
  }
  Session& session = at(id);
  if (settings.theme == flow::Theme::light)
    session.set_default_colours({pty::Colour::rgb(0, 0, 0), pty::Colour::rgb(255, 255, 255)});
  session.wake();
  on_change(session);
  return session;
}

void Sessions::close(const std::string& id, Task then) {
  auto node = sessions_.extract(id);
  host_.reaper.end(node ? node.mapped()->whole_tree() : keeper::Tree{}, std::move(then));
  if (!node) return;
  for (SessionObserver* observer : observers_) observer->on_close(*node.mapped());
  node.mapped().reset();
  host_.link.release(node.key());
  Session::erase(host_, node.key());
  host_.loop.work([folder = scratch(node.key())] { std::filesystem::remove_all(folder); }, [](const auto&) {});
}

Session* Sessions::find(std::string_view id) const {
  const auto found = sessions_.find(id);
  return found == sessions_.end() ? nullptr : found->second.get();
}

Session& Sessions::at(std::string_view id) const {
  if (Session* session = find(id)) return *session;
  throw UserError(fmt::format("there is no terminal '{}'; `segue term list` shows them", id));
}

std::vector<Session*> Sessions::all() const {
  std::vector<Session*> list;
  list.reserve(sessions_.size());
  for (const auto& [id, session] : sessions_) list.push_back(session.get());
  std::ranges::stable_sort(list, {}, [](const Session* s) { return std::tuple(s->info().opened, s->id().size()); });
  return list;
}

void Sessions::on_output(Session& session) {
  for (SessionObserver* observer : observers_) observer->on_output(session);
}

void Sessions::on_progress(Session& session) {
  for (SessionObserver* observer : observers_) observer->on_progress(session);
}

void Sessions::on_change(Session& session) {
  for (SessionObserver* observer : observers_) observer->on_change(session);
}

void Sessions::on_exit(Session& session) {
  for (SessionObserver* observer : observers_) observer->on_exit(session);
}

}  // namespace segue::server
