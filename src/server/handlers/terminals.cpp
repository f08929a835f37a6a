// Single terminals.
#include <fmt/core.h>

#include <charconv>

#include "server/handlers/common.h"
#include "server/handlers/handlers.h"
#include "server/performer.h"
#include "server/terminal_waits.h"
#include "server/views.h"

namespace segue::server {
namespace {

pty::Size parse_size(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, 'x');
  const auto read = [](std::string_view part, int most) {
    int value = 0;
    return std::from_chars(part.begin(), part.end(), value).ptr == part.end() && value <= most ? value : 0;
  };
  const pty::Size size{read(parts.front(), pty::max_size.columns), read(parts.back(), pty::max_size.rows)};
  if (parts.size() != 2 || size.columns < 1 || size.rows < 1) {
    throw UserError(fmt::format("the size is columns and rows, such as 120x40 and at most {}x{}, not '{}'",
                                pty::max_size.columns, pty::max_size.rows, text));
  }
  return size;
}

/// An agent outside any flow starts as it would for a stage, with the project's rules and settings.
flow::Launch launch_for(const Services& services, const Call& call) {
  if (call.arg("agent") == flow::shell_agent) return {.agent = call.arg("agent")};
  flow::Library library = library_of(services, call);
  if (call.args().has("command")) {
    library = {services.host.home, library.root(), {.names = library.agents().names}};  // its own program is not run
  }
  flow::Stage stage{
      .id = "terminal", .instruction = "-", .choice = {.agent = call.arg("agent"), .role = call.arg("role")}};
  return flow::make_plan({flow::Flow{.stages = {std::move(stage)}}}, {}, library).steps.at(0).launch;
}

void open(Services& services, const Call& call) {
  Opening opening{.project = project_of(call),
                  .folder = folder_of(call),
                  .surroundings = surroundings_of(call),
                  .command = call.args().all("command")};
  if (call.args().has("size")) opening.size = parse_size(call.arg("size"));
  if (!call.arg("agent").empty() || !call.arg("role").empty()) {
    opening.launch = launch_for(services, call);
  } else if (opening.command.empty()) {
    const std::string& shell = opening.surroundings.environment["SHELL"];
    opening.command = {shell.empty() ? "bash" : shell};
  }
  services.surroundings.save(latest_surroundings, opening.surroundings);
  call.print(services.sessions.open(opening).id() + "\n");
  call.finish();
}

void list(Services& services, const Call& call) {
  std::vector<protocol::TerminalView> views;
  for (const Session* session : services.sessions.all()) views.push_back(terminal_view(services, *session));
  call.answer(views, terminal_list_text);
}

Session& living(const Services& services, const Call& call) {
  Session& session = services.sessions.at(call.arg("id"));
  if (session.exit()) throw UserError(fmt::format("{} has exited: {}", session.id(), exit_text(*session.exit())));
  session.catch_up();  // keys are encoded by the modes that it has set by now
  return session;
}

void send(Services& services, const Call& call) {
  Session& session = living(services, call);
  std::string text = join(call.args().all("text"), " ");
  if (call.args().has("paste")) {
    session.type(pty::Paste{std::move(text)});
  } else {
    session.type(std::move(text));
  }
  if (call.args().has("enter")) session.type(pty::Key{pty::key::enter});
  call.finish();
}

void press_keys(Services& services, const Call& call) {
  Session& session = living(services, call);
  std::vector<pty::Key> keys;
  for (const std::string& name : call.args().all("key")) {
    const std::optional<pty::Key> key = pty::parse_key(name);
    if (!key)
      throw UserError(fmt::format("'{}' is not a key such as Enter, Down or C-c; `segue term send` types text", name));
    keys.push_back(*key);
  }
  for (const pty::Key& key : keys) session.type(key);
  call.finish();
}

/// The last screen of a flow's terminal that has closed, if it was kept.
SharedText kept_screen(Services& services, const std::string& id) {
  const auto flow = services.flows.resolve(id.substr(0, id.find('.')), "");
  if (!flow) return nullptr;
  const auto& terminals = services.flows.at(*flow).terminals;
  return terminals.contains(id) ? terminals.at(id).screen : nullptr;
}

void read(Services& services, const Call& call) {
  if (const SharedText screen =
          services.sessions.find(call.arg("id")) ? nullptr : kept_screen(services, call.arg("id"))) {
    call.print(*screen + "\n");
    return call.finish();
  }
  const pty::Terminal& terminal = services.sessions.at(call.arg("id")).terminal();
  const auto format = call.args().has("ansi") ? pty::TextFormat::ansi : pty::TextFormat::plain;
  const std::string text = call.args().has("history") ? terminal.history_text(format) : terminal.screen_text(format);
  call.print(text.empty() ? text : text + "\n");
  call.finish();
}

void wait(Services& services, const Call& call) {
  TerminalWaits::Condition condition{.exit = call.args().has("exit")};
  for (const char* name : {"text", "pattern"}) {
    if (call.args().has(name)) condition.pattern.emplace(call.arg(name));
  }
  if (call.args().has("state"))
    condition.state = flow::TomlValue::typed("state", call.arg("state")).choice<agent::Activity>();
  if (call.args().has("timeout")) condition.timeout = flow::TomlValue::typed("timeout", call.arg("timeout")).duration();
  if (!condition.pattern && !condition.state && !condition.exit) {
    throw UserError("say what to wait for: a pattern, --state STATE or --exit");
  }
  services.terminal_waits.add(call, services.sessions.at(call.arg("id")), std::move(condition));
}

void close(Services& services, const Call& call) {
  const Session& session = services.sessions.at(call.arg("id"));
  if (!session.info().flow.empty()) services.journal.require_writable();
  close_terminal(services, session, "its terminal was closed by " + author_of(call).name, [call] { call.finish(); });
}

}  // namespace

Handlers terminal_handlers() {
  return {{"term new", open},  {"term list", list}, {"term send", send},  {"term keys", press_keys},
          {"term read", read}, {"term wait", wait}, {"term close", close}};
}

}  // namespace segue::server
