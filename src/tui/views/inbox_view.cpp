// All that needs the person, in every project.
#include "tui/views/list_view.h"
#include "tui/views/marks.h"

namespace segue::tui {

void draw_inbox_view(const Scene& scene, Canvas canvas) {
  const Model& model = scene.model;
  if (model.inbox.empty()) {
    return draw_empty(model, canvas, "Nothing needs you",
                      "Approvals and agents' own questions come here, from every project. Segue rings when one does.",
                      {"f"});
  }
  draw_list_view(scene, canvas, "Needs you", model.inbox.size(), canvas.rows(), [&](size_t i) {
    constexpr std::array wants{"", "Approve", "Answer ", "Decide ", "Resume ", "Budget "};
    static_assert(wants.size() == names(Need{}).size());
    const protocol::InboxItem& item = model.inbox[i];
    const protocol::TerminalView* terminal = model.find_terminal(item.terminal);
    const std::string what = !item.stage.empty() ? item.stage : terminal != nullptr ? program_of(*terminal) : "";
    Line left{{std::string("◆ ") + wants.at(static_cast<size_t>(item.need)), Tone::attention},
              {" " + what, Tone::strong},
              {(what.empty() || item.flow_name.empty() ? " " : " · ") + item.flow_name}};
    return std::pair(left,
                     Line{{model.project_name(item.project) + " " + clock_time(item.since).substr(0, 5), Tone::muted}});
  });
}

}  // namespace segue::tui
