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
constexpr int label_columns = 11;
constexpr size_t most_rows = 3;  // of one text

bool wants_answer(const StageView& stage) { return stage.need != Need::nothing || stage.state == State::failed; }

/// The last event is left out where it only repeats why the stage waits.
bool has_news(const StageView& stage) { return stage.latest_at && stage.latest != stage.reason; }

/// Why it waits. That is given in full where the person must act on it.
std::vector<std::string_view> reason_rows(const StageView& stage, int columns) {
  if (stage.reason.empty()) return {};
  if (!wants_answer(stage)) return {stage.reason};
  std::vector<std::string_view> rows = wrap(stage.reason, columns - 2 * margin);
  rows.resize(std::min(rows.size(), most_rows));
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
  const auto add = [&](const std::string& text, Tone tone) {
    line.push_back({(line.empty() ? "" : " · ") + text, tone});
  };
  if (stage.stale) add("stale", Tone::attention);
  if (!stage.warning.empty()) add("warning", Tone::attention);
  if (!stage.worktree.empty()) add("worktree", Tone::muted);
  if (stage.score) add(fmt::format("score {}", *stage.score), Tone::muted);
  if (stage.files_changed > 0) add(counted(stage.files_changed, "file"), Tone::muted);
  if (stage.attempts > 1) add(fmt::format("attempt {}", stage.attempts), Tone::muted);
  if (stage.latest_at && !has_news(stage)) add("since " + clock_time(*stage.latest_at), Tone::muted);
  if (stage.state != State::done || !stage.evidence) return line;
  const bool unchecked = *stage.evidence < engine::Evidence::verified && stage.agent != flow::shell_agent;
  add(std::string(name_of(*stage.evidence)), unchecked ? Tone::muted : Tone::good);
  if (unchecked) line.push_back({", not checked", Tone::attention});
  return line;
}

/// The last row has all that is left, cut short if need be.
void draw_fact(Canvas canvas, std::string_view label, std::string_view text) {
  canvas.cut_left(label_columns).put({}, label, Tone::muted);
  while (canvas.rows() > 1) {
    const std::string_view first = wrap(text, canvas.columns()).front();
    canvas.cut_top(1).put({}, trim(first));
    text.remove_prefix(first.size());
  }
  canvas.put({}, text);
}

int fact_rows(std::string_view text, int columns) {
  const int room = columns - 2 * margin - label_columns;
  if (static_cast<int>(text.size()) <= room) return 1;  // Every card is measured for each frame, and most stop here.
  return static_cast<int>(std::min(wrap(text, room).size(), most_rows));
}

}  // namespace

int card_height(const StageView& stage, int columns) {
  constexpr int fixed = 4;  // the border, the work and who does it
  return fixed + fact_rows(stage.starts, columns) + fact_rows(stage.done_when, columns) + (has_news(stage) ? 1 : 0) +
         static_cast<int>(reason_rows(stage, columns).size()) + (wants_answer(stage) ? 1 : 0);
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
  const char* lead = stage.item && !stage.summary.empty() ? "for " : stage.agent == flow::shell_agent ? "$ " : "";
  inside.cut_top(1).put({}, {{lead, Tone::muted}, {stage.summary}});
  inside.cut_top(1).put({}, {{worker_of(stage), Tone::accent}, {" · " + seat_of(stage), Tone::muted}});
  draw_fact(inside.cut_top(fact_rows(stage.starts, canvas.columns())), "Starts", stage.starts);
  draw_fact(inside.cut_top(fact_rows(stage.done_when, canvas.columns())), "Done when", stage.done_when);
  if (has_news(stage)) draw_fact(inside.cut_top(1), clock_time(*stage.latest_at), stage.latest);
  for (const std::string_view row : reason_rows(stage, canvas.columns())) inside.cut_top(1).put({}, trim(row), tone);
  if (!wants_answer(stage)) return;
  inside.cut_top(1).hints(answers_for(model, model.subject_of(stage)));
  if (!selected) canvas.target(target);  // Its keys would act on the card that is selected.
}

}  // namespace segue::tui
