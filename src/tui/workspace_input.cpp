// Where each key, paste and click goes.
#include <utility>

#include "pty/key_encoding.h"
#include "tui/actions/action.h"
#include "tui/actions/moving.h"
#include "tui/widgets/keys.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

using screen::wheel_turn;

/// Releases and bare modifiers, which only a terminal with the kitty keyboard protocol reports.
bool is_silent(const pty::Key& key) { return key.action == pty::KeyAction::release || pty::is_modifier(key); }

Section section_of(Target::Kind kind) {
  if (kind == Target::Kind::projects) return Section::projects;
  return kind == Target::Kind::terminals ? Section::terminals : Section::stages;
}

}  // namespace

void Workspace::handle(const pty::InputEvent& event) {
  constexpr size_t most_held = 4096;
  if (!holding_) return dispatch(event);
  const auto* key = std::get_if<pty::Key>(&event);
  if (key != nullptr && !feed_ && is_any(*key, "C-c")) return loop_.quit();
  if (key != nullptr && overdue_ && is_any(*key, "Escape C-c")) return drop_held_input();
  if (held_.size() < most_held) held_.push_back(event);
}

void Workspace::hold_input() {
  holding_ = true;
  patience_ = loop_.after(std::chrono::seconds(10), [this] {
    overdue_ = !held_.empty();
    holding_ = overdue_;
    say("The server is slow to answer");
    if (!overdue_) return;
    model_.message += ". Your keys wait; Esc drops them";
    message_timer_ = {};
  });
}

void Workspace::resume_input() {
  if (!holding_ || commands_under_way_ > 0 || feed_->busy()) return;
  holding_ = false;
  patience_ = {};
  if (overdue_) model_.message.clear();
  while (!holding_ && !held_.empty() && loop_.running()) {
    if (overdue_ && !takes_text()) return drop_held_input();
    const pty::InputEvent event = std::move(held_.front());
    held_.pop_front();
    if (!overdue_ || !std::holds_alternative<pty::Mouse>(event)) dispatch(event);
  }
  overdue_ = overdue_ && !held_.empty();
  loop_.redraw();
}

void Workspace::drop_held_input() {
  held_.clear();
  patience_ = {};
  holding_ = overdue_ = model_.prefixed = false;
  say("The keys that waited for the server were dropped");
}

bool Workspace::takes_text() const {
  return overlays_.empty() ? model_.typing() && !model_.prefixed : overlays_.back()->takes_text();
}

void Workspace::dispatch(const pty::InputEvent& event) {
  const std::shared_ptr<Overlay> overlay = overlays_.empty() ? nullptr : overlays_.back();
  const bool to_pane = !overlay && model_.typing();
  const auto* key = std::get_if<pty::Key>(&event);
  if (const auto* mouse = std::get_if<pty::Mouse>(&event)) {
    point(*mouse);
  } else if (key != nullptr && !is_silent(*key)) {
    press(*key);
  } else if (const auto* paste = std::get_if<pty::Paste>(&event); paste != nullptr && overlay) {
    overlay->paste(paste->text);
  } else if (to_pane && !model_.prefixed) {
    pane(model_.terminal_id).send(event);
  }
}

void Workspace::press(const pty::Key& key) {
  if (!overlays_.empty()) return act(key);
  const bool is_prefix = is_any(key, model_.prefix());
  const bool prefixed = std::exchange(model_.prefixed, is_prefix && !model_.prefixed);
  if (model_.prefixed) return;
  if (model_.typing() && (!prefixed || is_prefix)) {
    if (prefixed) loop_.redraw();
    return pane(model_.terminal_id).send(key);
  }
  act(key);
}

void Workspace::act(const pty::Key& key) {
  model_.message.clear();
  if (!overlays_.empty()) {
    const std::shared_ptr<Overlay> top = overlays_.back();
    top->press(key);
  } else if (const Action* action = find_action(model_, key)) {
    action->run(*this);
  }
  settle();
  if (feed_->busy() && overlays_.empty()) hold_input();
}

void Workspace::point(const pty::Mouse& mouse) {
  const bool pressed = mouse.action == pty::MouseAction::press;
  if (!dragging_.empty() && !pressed) {
    pane(dragging_).send(mouse);
    if (mouse.action == pty::MouseAction::release) dragging_.clear();
    return;
  }
  const std::optional<Target> target = targets_.at(mouse.position);
  if (target && target->kind == Target::Kind::pane) {
    if (pressed && wheel_turn(mouse) == 0) {
      if (model_.terminal_id != target->name || model_.section) loop_.redraw();
      dragging_ = model_.terminal_id = target->name;
      model_.section.reset();
    }
    return pane(target->name).send(mouse);
  }
  if (!pressed) return;
  if (const int turn = wheel_turn(mouse)) wheel(target.value_or(Target{}), turn);
  if (target && mouse.button == pty::MouseButton::left) click(*target);
  settle();
}

void Workspace::wheel(const Target& target, int rows) {
  constexpr int text_rows = 3;
  using enum Target::Kind;
  if (!overlays_.empty()) return overlays_.back()->scroll(rows * text_rows);
  if (target.kind == detail) return model_.detail.scroll(rows * text_rows);
  if (target.kind == projects || target.kind == terminals || target.kind == stages) {
    focus_section(model_, section_of(target.kind));
  } else {
    model_.section.reset();
  }
  move_selection(model_, geometry_, rows, 0);
}

// A click selects, and a click on what is selected opens it.
void Workspace::click(const Target& target) {
  using enum Target::Kind;
  const pty::Key enter{.code = pty::key::enter};
  model_.prefixed = false;
  if (target.kind == key) {
    if (const auto named = key_named(target.name)) act(*named);
    return;
  }
  if (!overlays_.empty()) {
    const std::shared_ptr<Overlay> top = overlays_.back();
    if (target.kind == row) top->click(target.index);
    return;
  }
  model_.section.reset();
  switch (target.kind) {
    case stage:
      if (model_.stage_index() == target.index) return act(enter);
      return model_.select_stage(target.index);
    case terminal:
      if (std::exchange(model_.terminal_id, target.name) == target.name) zoom(model_);
      return;
    case row:
      if (std::exchange(model_.row, target.index) == target.index) act(enter);
      return;
    case view: return model_.show(static_cast<View>(target.index));
    case shelf: return model_.show(static_cast<Shelf>(target.index));
    case projects:
    case terminals:
    case stages:
      focus_section(model_, section_of(target.kind));
      if (target.name.empty()) return;  // Its border or its background.
      model_.section_row = target.index;
      return act(enter);
    default: return;
  }
}

}  // namespace segue::tui
