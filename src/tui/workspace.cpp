#include "tui/workspace.h"

#include <unistd.h>

#include <utility>

#include "base/crypto.h"
#include "base/files.h"
#include "base/text.h"
#include "tui/widgets/dialog.h"

namespace segue::tui {

namespace {

using namespace std::chrono_literals;

/// A shell command, as git takes it.
std::string editor_command() {
  Environment environment = current_environment();
  for (const char* name : {"VISUAL", "EDITOR"}) {
    if (!environment[name].empty()) return environment[name];
  }
  return "vi";
}

}  // namespace

ExitCode open_workspace(const Home& home, const std::string& flow) {
  screen::Loop loop(home);
  Workspace workspace(loop, flow);
  loop.run(workspace);
  return ExitCode::done;
}

Workspace::Workspace(screen::Loop& loop, const std::string& flow) : loop_(loop), holding_(true) {
  message_timer_ = loop_.after(300ms, [this] { model_.message = "Connecting…"; });
  if (flow.empty()) {
    start_in(".", "");
    return;
  }
  const auto on_reply = [this](const screen::Reply& reply) {
    if (!reply.ok()) throw UserError(reply.done.message);
    const auto found = protocol::from_json_text<protocol::FlowView>(reply.output);
    model_.flow = found;
    start_in(found.project, found.id);
  };
  loop_.call(request_in(model_, "status", {{"flow", flow}, {"since", "0"}}), on_reply).release();
}

void Workspace::start_in(const std::string& folder, const std::string& flow) {
  const auto on_reply = [this, flow](const screen::Reply& reply) {
    if (!reply.ok()) throw UserError(reply.done.message);
    model_.project = protocol::from_json_text<protocol::ProjectView>(reply.output).folder;
    model_.flow_id = flow;
    const auto notice = [this](const std::string& text) {
      loop_.outer().bell();
      loop_.outer().notify("Segue", text);
      say(text);
    };
    feed_.emplace(loop_, model_,
                  Feed::Listener{.settled = [this] { resume_input(); },
                                 .notice = notice,
                                 .trouble = [this](const std::string& text) { say(text); }});
    message_timer_ = {};
    model_.message.clear();
    hold_input();
    settle();
  };
  loop_.call(request_in(model_, "project add", {{"folder", folder}}), on_reply).release();
}

void Workspace::draw(screen::Frame& frame) {
  const std::string theme = model_.setting("theme");
  const Look look{.light = theme == "light" || (theme != "dark" && loop_.outer().is_light()),
                  .ascii = model_.setting("ascii") == "true" || !loop_.outer().capabilities().unicode};
  if (!feed_) {
    if (model_.message.empty()) return;
    return draw_empty(model_, Canvas(frame, look, targets_), model_.message,
                      "The server has not answered yet. C-c gives up.", {});
  }
  const auto draw_pane = [&](const std::string& terminal, const Rect& area, screen::Placement placement) {
    placement.focused &= overlays_.empty();
    pane(terminal).draw(frame, area, placement);
  };
  std::erase_if(panes_, [&](const auto& entry) { return model_.find_terminal(entry.first) == nullptr; });
  draw_screen({model_, now(), geometry_, draw_pane}, overlays_, look, frame, targets_);
  tick_ = geometry_.ticking ? loop_.after(1s - now().time_since_epoch() % 1s, [] {}) : screen::Ticket();
  loop_.outer().set_title("Segue: " + model_.project_name(model_.project));
}

screen::Pane& Workspace::pane(const std::string& terminal) {
  return panes_.try_emplace(terminal, loop_, terminal).first->second;
}

void Workspace::settle() {
  std::erase_if(overlays_, [](const auto& overlay) { return overlay->closed(); });
  feed_->settle();
}

void Workspace::send(const std::string& command, const protocol::Args& args, const Then& then,
                     const std::shared_ptr<Form>& form) {
  call(request_in(model_, command, args), then, form);
}

void Workspace::read_text(const std::string& command, const protocol::Args& args, const Then& then) {
  protocol::Request request = request_in(model_, command, args);
  request.json = false;
  call(request, then, nullptr);
}

void Workspace::call(const protocol::Request& request, const Then& then, const std::shared_ptr<Form>& form) {
  ++commands_under_way_;
  hold_input();
  if (form) form->set_busy(true);
  const auto on_reply = [this, then, form, command = request.command, args = request.args](const screen::Reply& reply) {
    --commands_under_way_;
    if (form) form->set_busy(false);
    if (reply.ok()) {
      if (then) then(reply.output);
    } else if (!reply.done.asks.empty()) {
      answer(reply.done, [=, this](bool consents) {
        protocol::Args again = args;
        if (consents) again.add("yes");
        send(command, again, then, form);
      });
    } else if (form) {
      form->fail(reply.done.message);
    } else {
      open(std::make_shared<Dialog>("That did not work", Document().text(reply.done.message, Tone::bad)));
    }
    feed_->invalidate();
    settle();
    resume_input();
  };
  loop_.call(request, on_reply).release();
}

void Workspace::answer(const protocol::Done& done, const std::function<void(bool consents)>& again) {
  if (done.asks == "consent") {
    return open(confirmation("Allow this project's commands?", done.message, "allow", [again] { again(true); }));
  }
  const Field check{.key = "check",
                    .label = "Check",
                    .help =
                        "The command that passes when the work is good, such as the tests. It is kept in the "
                        "project's .segue folder, so you are asked only once.",
                    .value = done.suggestion,
                    .required = true};
  ask("How is this project checked?", "save", {check}, [this, again](const auto& form) {
    const auto then = [form, again](const std::string&) {
      form->close();
      again(false);
    };
    send("config set", {{"key", "check"}, {"value", form->value("check")}}, then, form);
  });
}

void Workspace::ask(std::string title, std::string verb, std::vector<Field> fields, Form::Submit submit) {
  open(std::make_shared<Form>(*this, std::move(title), std::move(verb), std::move(fields), std::move(submit)));
}

void Workspace::open_project(const std::string& folder, const std::function<void()>& then,
                             const std::shared_ptr<Form>& form) {
  const auto opened = [this, then](const std::string& json) {
    model_.show_project(protocol::from_json_text<protocol::ProjectView>(json).folder);
    model_.section.reset();
    if (then) then();
  };
  send("project add", {{"folder", folder}}, opened, form);
}

void Workspace::say(const std::string& message) {
  model_.message = message;
  message_timer_ = loop_.after(4s, [this] { model_.message.clear(); });
}

// Keys are not held for it: the picker takes them meanwhile.
void Workspace::list_files(std::function<void(const std::vector<std::string>&)> then) {
  const auto on_reply = [this, then = std::move(then)](const screen::Reply& reply) {
    reply.ok() ? then(protocol::from_json_text<std::vector<std::string>>(reply.output)) : say(reply.done.message);
  };
  loop_.call(request_in(model_, "project files"), on_reply).release();
}

std::optional<std::string> Workspace::edit_outside(const std::string& text) {
  try {
    const Path file = std::filesystem::temp_directory_path() / ("segue-" + random_hex(8) + ".md");
    write_scratch_file(file, text);
    if (!loop_.outer().run_outside(editor_command() + " " + shell_quote(file.string())))
      say("The editor failed. What it saved is kept");
    std::string edited = read_file(file, protocol::max_request_size);  // A file that cannot be read stays.
    ::unlink(file.c_str());
    edited.erase(edited.find_last_not_of('\n') + 1);
    return edited;
  } catch (const std::runtime_error& error) {
    say(error.what());
    return std::nullopt;
  }
}

}  // namespace segue::tui
