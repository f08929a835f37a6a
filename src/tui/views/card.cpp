#include "tui/views/card.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "flow/plan.h"
#include "tui/actions/action.h"
#include "tui/views/marks.h"
#include "tui/widgets/wrap.h"

namespace segue::tui {
namespace {

using protocol::StageView;

constexpr int margin = 2;  // the border and a space

bool wants_answer(const StageView& stage) { return stage.need != Need::nothing || stage.state == State::failed; }

/// Why it waits. That is given in full where the person must act on it.
std::vector<std::string_view> reason_rows(const StageView& stage, int columns) {
  constexpr size_t most = 3;
  if (stage.reason.empty()) return {};
  if (!wants_answer(stage)) return {stage.reason};
  std::vector<std::string_view> rows = wrap(stage.reason, columns - 2 * margin);
  rows.resize(std::min(rows.size(), most));
  return rows;
}

Line status(const Scene& scene, const StageView& stage) {
  Line line{mark_of(stage).in_full()};
  if (!stage.started) return line;
  if (stage.state == State::running || stage.state == State::returned) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(std::max(scene.now - *stage.started, Duration()));
    line.push_back({" " + (seconds.count() < 60 ? fmt::format("{}s", seconds.count()) : rough_duration(seconds))});
    scene.geometry.ticking = true;
  } else if (stage.ended) {
    line.push_back({" " + rough_duration(*stage.ended - *stage.started), Tone::muted});
  }
  return line;
}

Line footer(const StageView& stage) {
  Line line;
  if (stage.attempts > 1) line.push_back({fmt::format("attempt {}", stage.attempts), Tone::muted});
  if (stage.state != State::done || !stage.evidence) return line;
  if (!line.empty()) line.push_back({" · ", Tone::muted});
  const bool unchecked = *stage.evidence < engine::Evidence::verified && stage.agent != flow::shell_agent;
  line.push_back({std::string(name_of(*stage.evidence)), unchecked ? Tone::muted : Tone::good});
  if (unchecked) line.push_back({", not checked", Tone::attention});
  return line;
}

void draw_fact(const Canvas& row, std::string_view label, std::string_view text) {
  row.put({}, {{fmt::format("{:<10}", label), Tone::muted}, {std::string(text)}});
}

}  // namespace

int card_height(const StageView& stage, int columns) {
  constexpr int always = 6;
  return always + (stage.latest_at ? 1 : 0) + static_cast<int>(reason_rows(stage, columns).size()) +
         (wants_answer(stage) ? 1 : 0);
}

void draw_card(const Scene& scene, const Canvas& canvas, size_t index) {
  const Model& model = scene.model;
  const StageView& stage = model.flow.stages[index];
  const bool selected = stage.id == model.stage_id && !model.section;
  const Tone tone = mark_of(stage).tone;
  const Target target{.kind = Target::Kind::stage, .index = index};
  canvas.target(target);

  const bool numbered = stage.id.find_first_not_of("0123456789") == std::string::npos;
  const Tone border = wants_answer(stage) ? tone : selected ? Tone::accent : Tone::muted;
  Canvas inside = canvas
                      .box({.title = {{(numbered ? "Stage " : "") + stage.id, selected ? Tone::key : Tone::strong}},
                            .status = status(scene, stage),
                            .footer = footer(stage),
                            .tone = border,
                            .focused = selected})
                      .inset(0, margin - 1);
  inside.cut_top(1).put({}, {{stage.agent == flow::shell_agent ? "$ " : "", Tone::muted}, {stage.summary}});
  inside.cut_top(1).put({}, {{worker_of(stage), Tone::accent}, {" · " + seat_of(stage), Tone::muted}});
  draw_fact(inside.cut_top(1), "Starts", stage.starts);
  draw_fact(inside.cut_top(1), "Done when", stage.done_when);
  if (stage.latest_at) draw_fact(inside.cut_top(1), clock_time(*stage.latest_at), stage.latest);
  for (const std::string_view row : reason_rows(stage, canvas.columns())) inside.cut_top(1).put({}, trim(row), tone);
  if (!wants_answer(stage)) return;
  inside.cut_top(1).hints(answers_for(model, model.subject_of(stage)));
  if (!selected) canvas.target(target);  // Its keys would act on the card that is selected.
}

}  // namespace segue::tui
