#include "tui/widgets/form.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "screen/decoder.h"
#include "tui/widgets/dialog.h"
#include "tui/widgets/keys.h"
#include "tui/widgets/picker.h"
#include "tui/widgets/wrap.h"

namespace segue::tui {
namespace {

constexpr int form_columns = 84, label_columns = 15;

}  // namespace

size_t Form::Entry::chosen() const {
  return static_cast<size_t>(std::ranges::find(field.options, editor.text(), &Field::Option::value) -
                             field.options.begin());
}

int Form::Entry::height(int columns) const {
  constexpr int least = 4, most = 10;
  const int rule = field.starts_group ? 1 : 0;
  if (is_choice()) return rule + 1;
  return rule + std::clamp(editor.height(columns), field.kind == Field::Kind::paragraph ? least : 1, most);
}

Form::Form(Desk& desk, std::string title, std::string verb, std::vector<Field> fields, Submit submit)
    : desk_(desk), title_(std::move(title)), verb_(std::move(verb)), submit_(std::move(submit)) {
  for (Field& field : fields) {
    Entry& entry = entries_.emplace_back(Entry{std::move(field), Editor()});
    entry.set(entry.field.value);
    entry.field.value = entry.editor.text();
  }
}

Form::Values Form::values() const {
  Values values;
  for (const Entry& entry : entries_) values[entry.field.key] = entry.editor.text();
  return values;
}

Form::Values Form::first_values() const {
  Values values;
  for (const Entry& entry : entries_) values[entry.field.key] = entry.field.value;
  return values;
}

void Form::fail(std::string message) {
  error_ = std::move(message);
  busy_ = false;
}

void Form::submit() {
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (!entries_[i].field.required || !trim(entries_[i].editor.text()).empty()) continue;
    focus_ = i;
    return fail(fmt::format("Fill in {} first.", entries_[i].field.label));
  }
  submit_(std::static_pointer_cast<Form>(shared_from_this()));
}

void Form::leave() {
  const auto cancel = [self = std::static_pointer_cast<Form>(shared_from_this())] {
    self->close();
    if (self->on_cancel) self->on_cancel();
  };
  if (values() == first_values()) return cancel();
  desk_.open(confirmation("Discard your changes?", "What you typed in this form will be lost.", "discard", cancel));
}

void Form::press(const pty::Key& key) {
  if (is_any(key, "Escape C-c")) return leave();
  if (busy_) return;
  error_.clear();
  if (is_any(key, "Enter")) return submit();
  if (entries_[focus_].is_choice() ? press_choice(key) : press_text(key)) return;
  if (is_any(key, "Tab Down")) focus_ = (focus_ + 1) % entries_.size();
  if (is_any(key, "BTab Up")) focus_ = (focus_ + entries_.size() - 1) % entries_.size();
}

bool Form::press_choice(const pty::Key& key) {
  Entry& entry = entries_[focus_];
  const size_t count = entry.field.options.size();
  if (is_any(key, "Left Right") || (count == 2 && entry.field.kind == Field::Kind::choice && is_any(key, "Space"))) {
    const size_t at = entry.chosen();
    entry.set(entry.field.options[at == count ? 0 : (at + (is_any(key, "Left") ? count - 1 : 1)) % count].value);
    return true;
  }
  const std::string typed = screen::typed_text(key);
  if (typed.empty()) return false;
  pick_option(typed == " " ? "" : typed);
  return true;
}

bool Form::press_text(const pty::Key& key) {
  Entry& entry = entries_[focus_];
  if (entry.field.kind == Field::Kind::paragraph && is_any(key, "C-o")) {
    if (const auto edited = desk_.edit_outside(entry.editor.text())) entry.set(*edited);
    return true;
  }
  if (is_any(key, "#") && entry.editor.at_word_start()) {
    pick_file();
    return true;
  }
  return entry.editor.press(key);
}

// A picker lies over its form, so the form and its entries outlive the picker's callbacks.
void Form::pick_option(std::string_view typed) {
  Entry& entry = entries_[focus_];
  Picker::Options options{.title = entry.field.label, .selected = entry.chosen()};
  for (const Field::Option& option : entry.field.options) options.items.push_back({option.label});
  options.on_pick = [&entry](size_t index) { entry.set(entry.field.options[index].value); };
  if (entry.field.kind == Field::Kind::open_choice) {
    options.on_other = [&entry](const std::string& text) { entry.set(text); };
  }
  if (typed.empty() && entry.has_own_text()) options.query = entry.editor.text();
  const auto picker = std::make_shared<Picker>(std::move(options));
  if (!typed.empty()) picker->paste(typed);
  desk_.open(picker);
}

void Form::pick_file() {
  Editor& editor = entries_[focus_].editor;
  const auto files = std::make_shared<std::vector<std::string>>();
  const auto picker = std::make_shared<Picker>(
      Picker::Options{.title = "Pick a file",
                      .on_pick = [&editor, files](size_t index) { editor.insert((*files)[index]); },
                      .on_dismiss = [&editor](const std::string& text) { editor.insert("#" + text); }});
  desk_.open(picker);
  desk_.list_files([picker, files](const std::vector<std::string>& paths) {
    *files = paths;
    std::vector<Picker::Item> items;
    items.reserve(paths.size());
    for (const std::string& path : paths) items.push_back({path});
    picker->set_items(std::move(items));
  });
}

void Form::paste(std::string_view text) {
  if (busy_) return;
  if (entries_[focus_].is_choice()) return pick_option(text);
  entries_[focus_].editor.insert(text);
}

void Form::click(size_t row) {
  if (busy_ || row >= entries_.size()) return;
  focus_ = row;
  if (entries_[row].is_choice()) pick_option();
}

std::vector<Hint> Form::hints() const {
  const Entry& entry = entries_[focus_];
  std::vector<Hint> hints{{"Enter", verb_}, {"Esc", "cancel"}};
  if (entries_.size() > 1) hints.push_back({"Tab", "next"});
  if (entry.is_choice())
    hints.insert(hints.end(), {{"←→", "change"}, {"Space", entry.has_own_text() ? "edit" : "choose"}});
  if (entry.field.kind == Field::Kind::paragraph) {
    hints.insert(hints.end(), {{"C-j", "new line"}, {"#", "file"}, {"C-o", "$EDITOR"}});
  }
  return hints;
}

void Form::draw_entry(Canvas canvas, size_t index) const {
  const Entry& entry = entries_[index];
  const bool focused = index == focus_;
  if (entry.field.starts_group) {
    const Canvas rule = canvas.cut_top(1);
    rule.fill(Tone::muted, "─");
    rule.put({0, 1}, " More ", Tone::muted);
  }
  canvas.target({.kind = Target::Kind::row, .index = index});
  Canvas label = canvas.cut_left(label_columns);
  label.cut_right(2).part({0, 0, canvas.rows(), 1}).fill(focused ? Tone::accent : Tone::muted, focused ? "┃" : "│");
  label.put({}, entry.field.label, focused ? Tone::key : Tone::plain);
  if (!entry.is_choice()) return entry.editor.draw(canvas, focused);
  const size_t at = entry.chosen();
  const std::string& shown = at < entry.field.options.size() ? entry.field.options[at].label : entry.editor.text();
  if (focused) {
    canvas.put({}, {{"‹ ", Tone::key}, {shown, Tone::strong}, {" ›", Tone::key}});
  } else {
    canvas.put({}, shown, entry.editor.text().empty() ? Tone::muted : Tone::plain);
  }
}

void Form::draw(const Canvas& screen) const {
  constexpr size_t most_note_rows = 8;
  const int columns = std::min(form_columns, screen.columns() - 2);
  const int value_columns = columns - 4 - label_columns;
  std::vector<std::string_view> note = wrap(error_.empty() ? entries_[focus_].field.help : error_, columns - 4);
  note.resize(std::clamp<size_t>(note.size(), 2, most_note_rows));
  std::vector<int> tops{0};
  for (const Entry& entry : entries_) tops.push_back(tops.back() + entry.height(value_columns));

  const int note_rows = static_cast<int>(note.size());
  const Canvas box = window(screen, tops.back() + note_rows + 3, columns);
  Canvas inside = box.inset(1, 2);
  Canvas notes = inside.cut_bottom(note_rows + 1);
  const int top = std::max(tops[focus_ + 1] - inside.rows(), 0);
  const bool more = top + inside.rows() < tops.back();
  box.box({.title = {{title_, Tone::strong}},
           .status = more ? Line{{"↓ more", Tone::muted}} : Line{},
           .tone = Tone::accent});
  for (size_t i = 0; i < entries_.size(); ++i) {
    draw_entry(inside.part({tops[i] - top, 0, tops[i + 1] - tops[i], inside.columns()}), i);
  }
  notes.cut_top(1).fill(Tone::muted, "─");
  for (const std::string_view row : note) notes.cut_top(1).put({}, trim(row), error_.empty() ? Tone::muted : Tone::bad);
}

}  // namespace segue::tui
