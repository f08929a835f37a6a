#include "tui/widgets/dialog.h"

#include <algorithm>
#include <utility>

#include "tui/widgets/keys.h"

namespace segue::tui {

Dialog::Dialog(std::string title, Document body, std::vector<Answer> answers, std::string leave)
    : title_(std::move(title)), body_(std::move(body)), answers_(std::move(answers)), leave_(std::move(leave)) {}

void Dialog::draw(const Canvas& screen) const {
  constexpr int asking_columns = 72, reading_columns = 110;
  const int columns = std::min(answers_.empty() ? reading_columns : asking_columns, screen.columns() - 2);
  const Canvas box = window(screen, body_.height(columns - 4) + 2, columns);
  body_.draw(box, {.title = {{title_, Tone::strong}}, .tone = Tone::accent});
}

std::vector<Hint> Dialog::hints() const {
  std::vector<Hint> hints;
  hints.reserve(answers_.size());
  for (const Answer& answer : answers_) hints.push_back(answer.hint);
  hints.push_back({"Esc", leave_});
  if (answers_.empty()) hints.push_back({"↑↓", "scroll"});
  return hints;
}

void Dialog::press(const pty::Key& key) {
  for (const Answer& answer : answers_) {
    if (!is_any(key, answer.hint.key)) continue;
    close();
    return answer.run();
  }
  if (is_any(key, "Escape q n C-c") || (answers_.empty() && is_any(key, "Enter"))) close();
  if (is_any(key, "Down j")) scroll(1);
  if (is_any(key, "Up k")) scroll(-1);
  if (is_any(key, "NPage Space")) body_.scroll_pages(1);
  if (is_any(key, "PPage")) body_.scroll_pages(-1);
  if (is_any(key, "End G")) body_.scroll_to_end();
  if (is_any(key, "Home g")) body_.scroll_to_start();
}

std::shared_ptr<Dialog> confirmation(std::string title, std::string_view consequence, std::string verb,
                                     std::function<void()> run) {
  return std::make_shared<Dialog>(std::move(title), Document().text(consequence),
                                  std::vector<Dialog::Answer>{{{"y", std::move(verb)}, std::move(run)}}, "go back");
}

}  // namespace segue::tui
