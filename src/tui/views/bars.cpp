// The top bar and the line of key hints.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "pty/unicode.h"
#include "tui/actions/action.h"
#include "tui/views/marks.h"
#include "tui/views/scene.h"

namespace segue::tui {
namespace {

void draw_button(const Canvas& canvas, const Line& line, Target target) {
  canvas.put({}, line);
  canvas.target(std::move(target));
}

}  // namespace

void draw_bar(const Model& model, Canvas canvas) {
  const int margin = margin_width(canvas.columns());
  const size_t waiting = model.inbox.size();
  const Line needs = waiting == 0
                         ? Line{{" 0 need you ", Tone::muted}}
                         : Line{{fmt::format(" ◆ {} need{} you ", waiting, waiting == 1 ? "s" : ""), Tone::alarm}};
  draw_button(canvas.cut_right(width_of(needs)), needs, Target::key("!"));
  const Line rules{{counted(model.rules.size(), "rule") + " ", Tone::muted}};
  if (canvas.columns() >= 56)
    draw_button(canvas.cut_right(width_of(rules)), rules,
                {.kind = Target::Kind::shelf, .index = static_cast<size_t>(Shelf::rules)});

  // The tabs lose their keys, and the project its full name, as the bar narrows.
  const bool with_keys = canvas.columns() >= 56;
  std::vector<std::pair<Line, View>> tabs;
  int tab_columns = 0;
  for (const Action& action : actions()) {
    if (!action.shows) continue;
    const bool current = action.shows == model.view;
    tabs.emplace_back(Line{{with_keys ? fmt::format(" {}", action.key()) : "", current ? Tone::selected : Tone::key},
                           {fmt::format(" {} ", action.hint), current ? Tone::selected : Tone::plain}},
                      *action.shows);
    tab_columns += width_of(tabs.back().first);
  }
  const Line project{{" " + model.project_name(model.project), Tone::strong}, {" ▾", Tone::muted}};
  const int project_columns =
      std::min(std::max(width_of(project), margin - 1), std::max(canvas.columns() - tab_columns - 2, 9));
  draw_button(canvas.cut_left(project_columns), project, Target::key("P"));
  canvas.cut_left(1);
  for (const auto& [line, view] : tabs) {
    if (width_of(line) > canvas.columns()) break;
    draw_button(canvas.cut_left(width_of(line)), line,
                {.kind = Target::Kind::view, .index = static_cast<size_t>(view)});
  }
}

void draw_hint_line(const Model& model, const Overlay* overlay, Canvas canvas) {
  canvas = canvas.inset(0, 1);
  if (!model.message.empty()) {
    const std::string message = summary_line(model.message, 400);
    canvas.cut_right(std::min(pty::text_width(message), canvas.columns())).put({}, message, Tone::attention);
    canvas.cut_right(2);
  }
  if (overlay != nullptr) {
    canvas.hints(overlay->hints());
    return;
  }
  if (model.prefixed || model.typing()) {
    const Line lead{{model.prefix(), model.prefixed ? Tone::selected : Tone::key}, {" then  ", Tone::muted}};
    canvas.cut_left(width_of(lead)).put({}, lead);
  }
  if (model.message.empty()) {
    const std::vector<Hint> always{{":", "commands"}, {"?", "help"}};
    canvas.cut_right(18).hints(always);
    canvas.cut_right(2);
  }
  std::vector<Hint> hints = hints_for(model);
  std::ranges::stable_partition(hints, [](const Hint& hint) { return hint.key == "Esc"; });  // The way out always fits.
  canvas.hints(hints);
}

}  // namespace segue::tui
