// What opens over the workspace and takes the keyboard: a dialog, a picker or a form.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pty/input.h"
#include "tui/widgets/canvas.h"

namespace segue::tui {

class Overlay : public std::enable_shared_from_this<Overlay> {
 public:
  virtual ~Overlay() = default;

  /// Draws itself somewhere on the screen. Its rows are Target::Kind::row.
  virtual void draw(const Canvas& screen) const = 0;
  virtual std::vector<Hint> hints() const = 0;
  virtual void press(const pty::Key& key) = 0;
  virtual void paste(std::string_view /*text*/) {}
  virtual void click(size_t /*row*/) {}
  virtual void scroll(int rows) = 0;
  /// False if each key is an answer.
  virtual bool takes_text() const { return true; }

  void close() { closed_ = true; }
  bool closed() const { return closed_; }

 private:
  bool closed_ = false;
};

/// What an overlay may ask of the workspace.
class Desk {
 public:
  virtual ~Desk() = default;

  virtual void open(std::shared_ptr<Overlay> overlay) = 0;
  virtual void list_files(std::function<void(const std::vector<std::string>&)> then) = 0;
  /// The text as the person's editor left it, or none if it cannot be read.
  virtual std::optional<std::string> edit_outside(const std::string& text) = 0;
};

/// A blank window in the middle of the screen, with a margin that sets it off from what is behind.
inline Canvas window(const Canvas& screen, int rows, int columns) {
  const Canvas outer = screen.centred(rows, columns + 2);
  outer.fill();
  return outer.inset(0, 1);
}

}  // namespace segue::tui
