// The workspace as a running program. It owns the model, the overlays and the panes, routes what the person does, and
// sends commands. What each key means is in actions/, and what is drawn is in views/.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "screen/loop.h"
#include "screen/pane.h"
#include "tui/feed.h"
#include "tui/views/scene.h"
#include "tui/widgets/form.h"

namespace segue::tui {

/// `segue open [FLOW]`. Returns when the person detaches.
ExitCode open_workspace(const Home& home, const std::string& flow);

class Workspace : public screen::App, public Desk {
 public:
  using Then = std::function<void(const std::string& output)>;

  /// `flow` is an id or a name to start at, or empty.
  Workspace(screen::Loop& loop, const std::string& flow);

  void draw(screen::Frame& frame) override;
  void handle(const pty::InputEvent& event) override;

  void open(std::shared_ptr<Overlay> overlay) override { overlays_.push_back(std::move(overlay)); }
  void list_files(std::function<void(const std::vector<std::string>&)> then) override;
  std::optional<std::string> edit_outside(const std::string& text) override;

  Model& model() { return model_; }
  const Geometry& geometry() const { return geometry_; }
  screen::Loop& loop() { return loop_; }
  screen::Pane& pane(const std::string& terminal);

  /// Runs a command, asking the person for whatever it asks. A failure is shown in `form`, or else in a dialog.
  void send(const std::string& command, const protocol::Args& args, const Then& then = nullptr,
            const std::shared_ptr<Form>& form = nullptr);
  /// The same, for a command's answer as the command line prints it.
  void read_text(const std::string& command, const protocol::Args& args, const Then& then);
  /// Opens a form whose Enter calls `submit`.
  void ask(std::string title, std::string verb, std::vector<Field> fields, Form::Submit submit);
  /// Makes it the most recent, too.
  void open_project(const std::string& folder, const std::function<void()>& then = nullptr,
                    const std::shared_ptr<Form>& form = nullptr);
  /// A few words on the bottom line, for a few seconds.
  void say(const std::string& message);

 private:
  void start_in(const std::string& folder, const std::string& flow);
  void call(const protocol::Request& request, const Then& then, const std::shared_ptr<Form>& form);
  void answer(const protocol::Done& done, const std::function<void(bool consents)>& again);
  void hold_input();
  void resume_input();
  void drop_held_input();
  bool takes_text() const;
  void settle();
  void dispatch(const pty::InputEvent& event);
  void press(const pty::Key& key);
  void act(const pty::Key& key);
  void point(const pty::Mouse& mouse);
  void click(const Target& target);
  void wheel(const Target& target, int rows);

  screen::Loop& loop_;
  Model model_;
  std::optional<Feed> feed_;  // from when the project is known
  std::vector<std::shared_ptr<Overlay>> overlays_;
  std::map<std::string, screen::Pane> panes_;
  Geometry geometry_;
  Targets targets_;
  std::string dragging_;  // the terminal in which a button went down

  // Keys typed ahead of a command's answer wait for it, so that they mean what they would have meant a moment later.
  int commands_under_way_ = 0;
  bool holding_ = false;
  bool overdue_ = false;  // They have waited so long that only text is passed on, and no key acts.
  std::deque<pty::InputEvent> held_;
  screen::Ticket patience_;

  screen::Ticket tick_;
  screen::Ticket message_timer_;
};

}  // namespace segue::tui
