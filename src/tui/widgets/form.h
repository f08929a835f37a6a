// Fields to fill in. A form stays open, with what was typed, until its command has gone through.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tui/widgets/editor.h"
#include "tui/widgets/overlay.h"

namespace segue::tui {

struct Field {
  enum class Kind {
    line,
    paragraph,
    choice,
    open_choice,  // one of the options, or any text
  };
  struct Option {
    std::string value;
    std::string label;
  };

  std::string key;
  std::string label;
  std::string help;
  Kind kind = Kind::line;
  std::vector<Option> options;
  std::string value;
  bool required = false;
  bool starts_group = false;  // a rule above it sets off the fields that few need
};

class Form : public Overlay {
 public:
  using Values = std::map<std::string, std::string>;
  /// It closes the form, or calls fail(), now or later.
  using Submit = std::function<void(const std::shared_ptr<Form>&)>;

  /// `verb` says what Enter does.
  Form(Desk& desk, std::string title, std::string verb, std::vector<Field> fields, Submit submit);

  Values values() const;
  std::string value(const std::string& key) const { return values()[key]; }
  /// What it opened with.
  Values first_values() const;
  /// While its command is under way, a form takes no keys, so it cannot be sent twice.
  void set_busy(bool busy) { busy_ = busy; }
  void fail(std::string message);
  /// Runs if the person gives the form up.
  std::function<void()> on_cancel;

  void draw(const Canvas& screen) const override;
  std::vector<Hint> hints() const override;
  void press(const pty::Key& key) override;
  void paste(std::string_view text) override;
  void click(size_t row) override;
  void scroll(int rows) override { focus_ = moved(focus_, rows > 0 ? 1 : -1, entries_.size()); }

 private:
  struct Entry {
    Field field;  // its value is the first one
    Editor editor;

    bool is_choice() const { return field.kind == Field::Kind::choice || field.kind == Field::Kind::open_choice; }
    size_t chosen() const;  // past the options if it is none of them
    bool has_own_text() const { return field.kind == Field::Kind::open_choice && chosen() == field.options.size(); }
    void set(std::string_view value) { editor = Editor(value, field.kind == Field::Kind::paragraph); }
    int height(int columns) const;
  };

  void submit();
  void leave();
  bool press_choice(const pty::Key& key);
  bool press_text(const pty::Key& key);
  void pick_option(std::string_view typed = "");
  void pick_file();
  void draw_entry(Canvas canvas, size_t index) const;

  Desk& desk_;
  std::string title_;
  std::string verb_;
  std::vector<Entry> entries_;
  Submit submit_;
  size_t focus_ = 0;
  std::string error_;
  bool busy_ = false;
};

}  // namespace segue::tui
