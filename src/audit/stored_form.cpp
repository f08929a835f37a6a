#include "audit/stored_form.h"

#include <algorithm>
#include <ranges>

#include "base/json.h"
#include "engine/codec.h"
#include "flow/json.h"

namespace segue::audit {
namespace {

namespace fact = engine::fact;

constexpr auto stand_in = "(forgotten)";
constexpr auto forgetting_note = "its texts were forgotten";

/// Empty text stays empty, since the engine goes by which texts are given. Returns whether there was any.
bool blank(std::string& text) {
  if (!text.empty()) text = stand_in;
  return !text.empty();
}

void blank(flow::Step& step) {
  blank(step.launch.prompt);
  blank(step.verify);
}

flow::Plan outline_of(flow::Plan plan) {
  flow::Flow& flow = plan.flow;
  for (std::string* text : {&flow.description, &flow.setup, &flow.on_close.run}) blank(*text);
  for (flow::Params* params : {&flow.params, &plan.params}) {
    for (std::string& value : *params | std::views::values) blank(value);
  }
  for (flow::Stage& stage : flow.stages) {
    for (std::string* text : {&stage.instruction, &stage.run, &stage.until, &stage.verify}) blank(*text);
    if (stage.for_each) std::ranges::fill(stage.for_each->items, stand_in);
  }
  for (flow::Step& step : plan.steps) blank(step);
  for (flow::Step& step : plan.team | std::views::values) blank(step);
  return plan;
}

/// Takes out of a fact whatever may quote a person, an agent or a command, and says whether it had any.
struct Blanker {
  bool operator()(auto&) const { return false; }
  bool operator()(fact::Opened& f) const { return blank(f.launch.prompt); }
  bool operator()(fact::Closed& f) const { return blank(f.result); }
  bool operator()(fact::ChoreDone& f) const { return blank(f.error); }
  bool operator()(fact::Stuck& f) const { return blank(f.reason); }
  bool operator()(fact::Finished& f) const { return f.state != engine::State::done && blank(f.reason); }
  bool operator()(fact::Held& f) const { return f.hold && f.hold->why != agent::Wait::starting && blank(f.hold->text); }
};

bool is_forgetting(const engine::Entry& entry) {
  const auto* planned = std::get_if<fact::Planned>(&entry.fact);
  return planned && planned->change == forgetting_note;
}

void add_outline(store::Row& row, const fact::Planned& planned, bool forgets) {
  Json data = Json::parse(row.data);
  data["outline"] = outline_of(*planned.plan);
  if (forgets) {
    row.kind = store::forgotten_kind;
    row.text = nullptr;
  } else {
    row.words = share(row.data);
    if (!planned.change.empty()) data["change"] = "edited";
  }
  row.data = dump(data);
}

}  // namespace

store::Row to_row(int64_t flow, const engine::Entry& entry) {
  engine::StoredEntry stored = engine::encode(entry);
  store::Row row{.flow = flow,
                 .time = stored.time,
                 .stage = std::move(stored.stage),
                 .kind = std::move(stored.kind),
                 .data = std::move(stored.data),
                 .text = std::move(stored.text)};
  if (const auto* planned = std::get_if<fact::Planned>(&entry.fact)) {
    add_outline(row, *planned, is_forgetting(entry));
  } else if (engine::Entry blanked = entry; std::visit(Blanker{}, blanked.fact)) {
    row.words = share(std::exchange(row.data, engine::encode(blanked).data));
  }
  return row;
}

engine::Entry from_row(store::Row row) {
  if (row.kind == store::forgotten_kind) row.kind = fact::Planned::kind;
  if (row.kind == fact::Planned::kind && !row.text) row.text = share(dump(Json::parse(row.data).at("outline")));
  if (row.kind == fact::HandedOn::kind && !row.text) row.text = share(stand_in);  // it becomes an instruction
  if (row.words) row.data = *row.words;
  return engine::decode({row.time, std::move(row.stage), std::move(row.kind), std::move(row.data), row.text});
}

engine::Entry forgetting(const engine::FlowState& flow, const engine::Author& author, Time time) {
  return {.time = time, .fact = fact::Planned{flow.authored, forgetting_note}, .author = author};
}

bool is_forgotten(const engine::FlowState& flow) {
  return flow.ended && std::ranges::any_of(flow.journal, is_forgetting);
}

}  // namespace segue::audit
