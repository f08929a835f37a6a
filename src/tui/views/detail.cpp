#include "tui/views/detail.h"

#include <algorithm>

#include "base/text.h"
#include "flow/plan.h"
#include "tui/views/library_view.h"
#include "tui/views/marks.h"

namespace segue::tui {
namespace {

std::string key_of(const protocol::StageDetail& stage, const std::string& key) {
  return stage.keys.contains(key) ? stage.keys.at(key) : "";
}

/// A terminal's screen without its empty rows and rules, so that a dialog at its foot is in sight.
std::string squeezed(std::string_view screen) {
  constexpr size_t most_rows = 10;
  std::vector<std::string> rows;
  for (const std::string_view row : split(screen, '\n')) {
    if (std::ranges::any_of(row, [](char byte) { return byte > ' ' && byte < '\x7f'; })) rows.emplace_back(row);
  }
  return join(std::span(rows).last(std::min(rows.size(), most_rows)), "\n");
}

void add_changes(Document& document, const Model& model) {
  if (model.diff) return add_diff(document, *model.diff);
  const std::string failure = model.failure("diff");
  failure.empty() ? document.text("Reading…", Tone::muted) : document.text(failure, Tone::attention);
}

Document stage_document(const Model& model, const protocol::StageDetail& stage) {
  const Mark mark = mark_of(stage);
  Document document;
  document.text(mark.in_full().text + (stage.reason.empty() ? "" : ": " + stage.reason), mark.tone);
  document.text(stage.basis, Tone::muted).text(stage.warning, Tone::attention);
  document.section("Its terminal shows", squeezed(model.screen));
  document.section(stage.agent == flow::shell_agent ? "Output" : "Reply", stage.output);
  document.section("The check's output", stage.check_output);
  document.section("Proposes", join(stage.proposals, "\n\n")).section("Files", protocol::describe_files(stage));
  if (stage.need == Need::approval) add_changes(document.heading("Changes"), model);
  document.section("Evidence files", join(stage.attached, "\n")).section("Spent", describe(stage.spending));
  add_work(document, stage);
  add_plan(document.heading("Plan"), stage);
  if (!model.stage_log.empty()) add_history(document.heading("History"), model.stage_log, false);
  return document;
}

}  // namespace

void add_plan(Document& document, const protocol::StageView& stage) {
  document.field("Agent", worker_of(stage)).field("Terminal", seat_of(stage));
  document.field("Starts", stage.starts).field("Done when", stage.done_when);
  if (stage.item) document.field("Item", *stage.item);
  if (!stage.worktree.empty()) document.field("Worktree", stage.worktree);
}

void add_work(Document& document, const protocol::StageDetail& stage) {
  document.section("Instruction", key_of(stage, "instruction")).section("Commands", key_of(stage, "run"));
}

void add_history(Document& document, const std::vector<protocol::LogLine>& log, bool with_stages) {
  for (const protocol::LogLine& line : log) {
    document.field(clock_time(line.time) + (with_stages ? "  " + std::string(head(line.stage, 16)) : ""), line.text);
  }
}

void add_diff(Document& document, std::string_view diff) {
  constexpr size_t limit = 256 << 10;
  if (diff.empty()) document.text("No changes that git can see.", Tone::muted);
  document.diff(head(diff, limit));
  if (diff.size() > limit) document.text("The diff is cut short here. `segue diff` prints it all.", Tone::attention);
}

Document compose_detail(const Model& model) {
  if (model.view == View::library) return shelf_document(model);
  if (!model.stage_detail.id.empty()) return stage_document(model, model.stage_detail);
  // The card's part is shown until the rest has been read.
  if (model.view == View::flow && model.stage() != nullptr) return stage_document(model, {*model.stage()});
  Document document;
  if (model.view == View::inbox && model.row < model.inbox.size()) {
    document.text(model.inbox[model.row].reason, Tone::attention).section("Its terminal shows", squeezed(model.screen));
  }
  return document;
}

void draw_detail(const Scene& scene, const Canvas& canvas) {
  const Model& model = scene.model;
  const bool focused = model.reading && !model.section;
  const std::string stage = model.view == View::flow ? model.stage_id : model.subject().stage;
  canvas.target({.kind = Target::Kind::detail});
  model.detail.draw(canvas,
                    {.title = {{stage.empty() ? "Detail" : "Stage " + stage, focused ? Tone::key : Tone::plain}},
                     .tone = focused ? Tone::accent : Tone::muted,
                     .focused = focused});
}

}  // namespace segue::tui
