// A list to choose from, narrowed by typing.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tui/widgets/editor.h"
#include "tui/widgets/overlay.h"

namespace segue::tui {

class Picker : public Overlay {
 public:
  struct Item {
    std::string label;
    std::string note;  // on the right; not searched
  };
  struct Options {
    std::string title;
    std::vector<Item> items;
    std::function<void(size_t)> on_pick;
    /// If set, what was typed is itself offered, after the matches. It is selected unless the best match begins with
    /// it.
    std::function<void(const std::string&)> on_other;
    /// If set, the query is part of a sentence: a space, Esc or Enter with no match hands it back. A number matches
    /// nothing.
    std::function<void(const std::string&)> on_dismiss;
    std::string query;
    size_t selected = 0;
  };

  explicit Picker(Options options);
  /// For items that come after the picker has opened, so that no key is lost meanwhile.
  void set_items(std::vector<Item> items);

  void draw(const Canvas& screen) const override;
  std::vector<Hint> hints() const override;
  void press(const pty::Key& key) override;
  void paste(std::string_view text) override;
  void click(size_t row) override;
  void scroll(int rows) override { selected_ = moved(selected_, rows, count()); }

 private:
  void filter();
  size_t count() const { return matches_.size() + (options_.on_other && !query_.text().empty() ? 1 : 0); }
  void dismiss(const std::string& text);

  Options options_;
  Editor query_;
  std::vector<size_t> matches_;  // the best first
  size_t selected_ = 0;
};

}  // namespace segue::tui
