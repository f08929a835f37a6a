// A document to read, with the answers that can be given to it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tui/widgets/document.h"
#include "tui/widgets/overlay.h"

namespace segue::tui {

class Dialog : public Overlay {
 public:
  struct Answer {
    Hint hint;
    std::function<void()> run;
  };

  /// Any answer closes it, and so does Esc, which `leave` describes.
  Dialog(std::string title, Document body, std::vector<Answer> answers = {}, std::string leave = "close");

  void draw(const Canvas& screen) const override;
  std::vector<Hint> hints() const override;
  void press(const pty::Key& key) override;
  void scroll(int rows) override { body_.scroll(rows); }
  bool takes_text() const override { return false; }

 private:
  std::string title_;
  Document body_;
  std::vector<Answer> answers_;
  std::string leave_;
};

/// Asks before something that cannot be undone. Only `y` agrees, so a stray Enter does nothing.
std::shared_ptr<Dialog> confirmation(std::string title, std::string_view consequence, std::string verb,
                                     std::function<void()> run);

}  // namespace segue::tui
