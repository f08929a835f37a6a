// The Flow view: a header, the cards with their connectors, a legend, and the detail pane where there is room.
#include <fmt/core.h>

#include <algorithm>

#include "tui/views/card.h"
#include "tui/views/detail.h"
#include "tui/views/flow_layout.h"
#include "tui/views/marks.h"

namespace segue::tui {
namespace {

using protocol::FlowView;
using protocol::StageView;

Line progress(const FlowView& flow, bool with_meter) {
  constexpr size_t cells = 10;
  Line line{mark_of(flow).in_full()};
  if (flow.archived) line.push_back({" · archived", Tone::muted});
  if (flow.stages_total == 0) return line;
  if (with_meter) {
    line.push_back({"  "});
    for (size_t cell = 0; cell < cells; ++cell) {
      line.push_back(cell < flow.stages_done * cells / flow.stages_total ? Span{"━", Tone::good}
                                                                         : Span{"─", Tone::muted});
    }
  }
  line.push_back({fmt::format("  {} of {} done", flow.stages_done, flow.stages_total), Tone::muted});
  return line;
}

/// What the flow as a whole waits for, and the key that gives it.
void draw_advice(const FlowView& flow, Canvas& canvas) {
  const auto advise = [&](const std::string& text, const Hint& hint) {
    Canvas row = canvas.cut_top(1).inset(0, 1);
    row.cut_left(row.hints({hint}));
    row.put({}, text, Tone::muted);
  };
  if (flow.state == State::planned && !flow.stages.empty())
    return advise("Nothing is delivered until you do.", {"r", "run it"});
  if (flow.paused && !has_ended(flow.state)) return advise("Paused: no new stage starts.", {"r", "resume"});
  if (flow.need == Need::resume) return advise(flow.reason, {"r", "resume"});
  if (flow.need == Need::budget) return advise(flow.reason, {"$", "raise the cap"});
  if (has_ended(flow.state) && !flow.worktree.empty()) return advise("Its work is in a worktree.", {"I", "finish"});
  const std::string meter = protocol::describe_budget(flow.spending);
  if (!meter.empty()) advise(meter, {"$", "budget"});
}

void draw_legend(const Canvas& row) {
  Line line;
  for (const State state : {State::planned, State::running, State::needs_you, State::done, State::failed,
                            State::returned, State::cancelled}) {
    const Mark mark = mark_of(state);
    const Line entry{mark.alone(), {fmt::format(" {}  ", mark.word), Tone::muted}};
    if (width_of(line) + width_of(entry) - 2 > row.columns()) break;
    line.insert(line.end(), entry.begin(), entry.end());
  }
  row.part({0, 0, 1, width_of(line)}).put({}, line);
}

Line connector(const FlowView& flow, const StageView& stage) {
  if (stage.after.empty()) return {};
  const bool gated = std::ranges::any_of(flow.stages, [&](const StageView& earlier) {
    return earlier.approval && std::ranges::count(stage.after, earlier.id) > 0;
  });
  Line line{{gated ? "↓ waits for your approval" : "↓ continues automatically",
             gated && stage.state == State::planned ? Tone::attention : Tone::muted}};
  if (!stage.returns_to.empty()) line.push_back({"  ↺ can return to " + stage.returns_to, Tone::muted});
  return line;
}

/// Each row of cards lies under the row of its connectors, but for rows of the first wave, which wait for nothing.
struct Band {
  int top = 0;
  int connector = 0;
  int cards = 0;
  int bottom() const { return top + connector + cards; }
};

std::vector<Band> stack(const FlowView& flow, const std::vector<CardRow>& rows, int columns) {
  std::vector<Band> bands;
  for (const CardRow& row : rows) {
    Band band{.top = bands.empty() ? 0 : bands.back().bottom(), .connector = flow.stages[row.front()].wave > 0 ? 1 : 0};
    for (const size_t i : row)
      band.cards = std::max(band.cards, card_height(flow.stages[i], columns / static_cast<int>(row.size())));
    bands.push_back(band);
  }
  return bands;
}

/// Returns how many cards are out of sight, above and below.
std::pair<size_t, size_t> draw_cards(const Scene& scene, const Canvas& canvas) {
  constexpr int least_columns = 29, good_columns = 44;
  const FlowView& flow = scene.model.flow;
  Geometry& geometry = scene.geometry;
  geometry.cards_across =
      static_cast<size_t>(std::max(canvas.columns() / good_columns, canvas.columns() >= 2 * least_columns ? 2 : 1));
  const std::vector<CardRow> rows = card_rows(flow.stages, geometry.cards_across);
  const std::vector<Band> bands = stack(flow, rows, canvas.columns());

  const size_t selected = scene.model.stage_index();
  int& top = geometry.flow_top;
  top = std::clamp(top, 0, std::max(bands.back().bottom() - canvas.rows(), 0));
  for (size_t r = 0; r < rows.size(); ++r) {
    if (std::ranges::count(rows[r], selected) > 0)
      top = std::min(std::max(top, bands[r].bottom() - canvas.rows()), bands[r].top);
  }

  std::pair<size_t, size_t> hidden;
  for (size_t r = 0; r < rows.size(); ++r) {
    const Band& band = bands[r];
    if (band.top + band.connector < top) hidden.first += rows[r].size();
    if (band.bottom() > top + canvas.rows()) hidden.second += rows[r].size();
    if (band.bottom() <= top || band.top >= top + canvas.rows()) continue;
    Canvas strip = canvas.part({band.top - top, 0, band.bottom() - band.top, canvas.columns()});
    for (size_t place = 0; place < rows[r].size(); ++place) {
      Canvas slot = strip.cut_left(strip.columns() / static_cast<int>(rows[r].size() - place));
      slot.cut_top(band.connector).put({0, 2}, connector(flow, flow.stages[rows[r][place]]));
      draw_card(scene, slot, rows[r][place]);
    }
  }
  return hidden;
}

}  // namespace

void draw_flow_view(const Scene& scene, Canvas canvas) {
  const Model& model = scene.model;
  const FlowView& flow = model.flow;
  if (model.flow_id.empty()) {
    return draw_empty(model, canvas, "No flow here yet",
                      "A flow is a list of stages. Each gives an instruction to an agent, and Segue starts the next "
                      "when it is done.",
                      {"a", "u", "t", "?"});
  }
  if (flow.id.empty()) return;
  if (canvas.columns() >= 110 && !flow.stages.empty()) draw_detail(scene, canvas.cut_right(canvas.columns() * 2 / 5));

  canvas.target({.kind = Target::Kind::list});
  const Canvas header = canvas.cut_top(1).inset(0, 1);
  header.spread({{flow.name, Tone::strong}, {" ▾", Tone::muted}}, progress(flow, header.columns() >= 72));
  header.target(Target::key("o"));
  draw_advice(flow, canvas);
  if (flow.stages.empty()) {
    return draw_empty(model, canvas, "This flow has no stages", "Nothing is delivered until you run it.",
                      {"a", "A", "E"});
  }

  Canvas legend = canvas.cut_bottom(1).inset(0, 1);
  const auto [above, below] = draw_cards(scene, canvas);
  const Line more{{above > 0 ? fmt::format(" ↑{}", above) : "", Tone::accent},
                  {below > 0 ? fmt::format(" ↓{}", below) : "", Tone::accent}};
  legend.cut_right(width_of(more)).put({}, more);
  draw_legend(legend);
}

}  // namespace segue::tui
