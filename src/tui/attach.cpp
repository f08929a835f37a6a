#include "tui/attach.h"

#include <fmt/core.h>

#include <utility>

#include "base/text.h"
#include "protocol/views.h"
#include "pty/unicode.h"
#include "screen/loop.h"
#include "screen/pane.h"
#include "tui/widgets/keys.h"

namespace segue::tui {
namespace {

using namespace std::chrono_literals;
using screen::is_key;
using Status = screen::Pane::Status;

std::string read_prefix(const Home& home) {
  protocol::Request request = protocol::Request::make("config list");
  request.json = true;
  std::string json;
  const std::optional<protocol::Done> done =
      protocol::call(home, request, [&](std::string_view part) { json += part; });
  const bool read = done && done->code == ExitCode::done;
  return prefix_in(read ? protocol::from_json_text<protocol::Keys>(json) : protocol::Keys());
}

class Attachment : public screen::App {
 public:
  Attachment(screen::Loop& loop, const std::string& terminal, std::string prefix)
      : loop_(loop), pane_(loop, terminal), prefix_(std::move(prefix)) {
    pane_.on_change = [this] { follow_pane(); };
    greeting_timer_ = loop.after(4s, [this] { greeting_ = false; });
  }

  void draw(screen::Frame& frame) override {
    pane_.draw(frame, frame.area(), {.size = frame.size(), .focused = true});
    const std::string text = hint();
    if (text.empty()) return;
    // In whichever corner the cursor is not.
    const int last_row = frame.size().rows - 1;
    const int row = frame.cursor().position.row == last_row ? 0 : last_row;
    frame.put({row, std::max(frame.size().columns - pty::text_width(text), 0)}, text, {.flags = pty::Style::reverse});
  }

  void handle(const pty::InputEvent& event) override {
    const auto* key = std::get_if<pty::Key>(&event);
    if (key == nullptr) return pane_.send(event);
    if (std::exchange(greeting_, false)) loop_.redraw();
    if (std::exchange(after_prefix_, false)) {
      command(*key);
    } else if (is_key(*key, prefix_)) {
      after_prefix_ = true;
    } else if (pane_.status() == Status::exited && !pane_.in_scrollback()) {
      command(is_key(*key, "q") ? pty::Key{.code = 'd'} : *key);
    } else {
      pane_.send(event);
    }
  }

  /// Throws UserError if the server would not show the terminal.
  std::string farewell() const {
    const std::string id = summary_line(pane_.terminal(), 80);
    if (!seen_ && pane_.status() == Status::closed) {
      if (!id.empty() && current_environment()["SEGUE_TERMINAL"] == id)
        throw UserError(fmt::format("this is terminal {} already; attach to it from another window", id));
      throw UserError(fmt::format("there is no terminal '{}'; see `segue term list`", id));
    }
    if (pane_.status() == Status::closed) return fmt::format("Terminal {} was closed.", id);
    if (pane_.status() == Status::exited) return fmt::format("The program in terminal {} exited.", id);
    return fmt::format("Detached. `segue attach {}` goes back.", id);
  }

 private:
  void command(const pty::Key& key) {
    loop_.redraw();
    if (is_key(key, prefix_)) {
      pane_.send(key);
    } else if (is_any(key, "d C-d")) {
      loop_.quit();
    } else if (is_any(key, "[ PPage")) {
      pane_.enter_scrollback();
      if (is_key(key, "PPage")) pane_.send(key);
    } else if (is_key(key, "C-z")) {
      loop_.outer().suspend();
    }
  }

  // A terminal that had exited before we came stays, to be read.
  void follow_pane() {
    const Status status = pane_.status();
    if (status == Status::closed || (status == Status::exited && seen_live_)) loop_.quit();
    seen_ = seen_ || status != Status::closed;
    seen_live_ = seen_live_ || status == Status::live;
    loop_.outer().set_title(pane_.title().empty() ? "segue " + pane_.terminal() : pane_.title());
  }

  std::string hint() const {
    if (after_prefix_) return fmt::format(" d detach  [ scroll and search  {} send it ", prefix_);
    if (pane_.in_scrollback()) return "";
    if (pane_.status() == Status::exited) return " The program has exited.  q leave  [ scroll and search ";
    return greeting_ ? fmt::format(" {}, then d, detaches ", prefix_) : "";
  }

  screen::Loop& loop_;
  screen::Pane pane_;
  std::string prefix_;
  screen::Ticket greeting_timer_;
  bool greeting_ = true;
  bool after_prefix_ = false;
  bool seen_ = false;
  bool seen_live_ = false;
};

std::string run(const Home& home, const std::string& terminal) {
  const std::string prefix = read_prefix(home);
  screen::Loop loop(home);
  Attachment attachment(loop, terminal, prefix);
  loop.run(attachment);
  return attachment.farewell();
}

}  // namespace

ExitCode attach(const Home& home, const protocol::Request& request) {
  fmt::print("{}\n", run(home, request.args.get("id")));
  return ExitCode::done;
}

}  // namespace segue::tui
