// Building and changing flows.
#include <fmt/core.h>

#include "flow/edit.h"
#include "server/handlers/common.h"
#include "server/handlers/handlers.h"
#include "server/views.h"
#include "server/workplaces.h"

namespace segue::server {
namespace {

namespace input = engine::input;

WithFlow answer_with_flow(Services& services, const Call& call) {
  return [&services, call](const FlowState& flow) {
    call.answer(flow_view(services, flow, 0), [](const auto&) { return ""; });
  };
}

/// Plans the edited flow in its own project, wherever the caller is.
input::Edit plan_edit(Services& services, const Call& call, const FlowState& flow, const flow::Plan& base,
                      const flow::Flow& edited, std::string change) {
  const auto* kept = services.surroundings.find(flow.id);
  const flow::Library library =
      library_for(services.host.home, flow.folder, kept ? kept->environment : call.request().environment);
  input::Edit edit{std::make_shared<const flow::Plan>(flow::replan(base, edited, library)), std::move(change)};
  engine::check_edit(flow, *edit.plan);
  check_sources(services.projects, edited, flow.folder);
  if (!call.args().has("dry-run")) {
    require_consent(services.projects, flow.project, flow::project_commands({edited}, library, flow.folder),
                    call.args().has("yes"));
  }
  return edit;
}

/// Makes an edit that is about one stage, and answers with that stage.
void edit_stage(Services& services, const Call& call, const FlowState& flow, const std::string& id,
                std::string_view verb, const std::function<flow::Flow()>& edited) {
  const auto edit = [&] {
    input::Edit planned = plan_edit(services, call, flow, *flow.authored, edited(), std::string(verb));
    planned.stage = id;
    return planned;
  };
  if (call.args().has("dry-run")) {
    FlowState preview = flow;
    engine::apply(preview, {.fact = engine::fact::Planned{edit().plan}});
    return call.answer(stage_detail(preview, preview.index.at(id)),
                       [&](const protocol::StageDetail& stage) { return stage_text(flow.id, stage, ink_of(call)); });
  }
  steer(services, call, flow, edit, [&services, call, prints_id = verb == "added"](const FlowState& changed) {
    const std::string& stage = services.flows.effect_of(call.request().token)->stage;
    call.answer(stage_detail(changed, flow::stage_index(changed.plan->flow, stage)),
                [&](const auto&) { return prints_id ? stage + "\n" : ""; });
  });
}

const flow::Stage& authored_stage(const FlowState& flow, const Call& call) {
  const size_t stage = stage_of(flow, call);
  const std::string& parent = flow.step(stage).parent;
  if (!parent.empty())
    throw UserError(fmt::format("stage {} grew from {} as the flow ran, so it can be replayed but not edited",
                                call.arg("stage"), parent));
  return flow.stage(stage);
}

/// The place that makes a stage the Nth of `others`, which is the list without it.
flow::Place place_at(const Call& call, const std::vector<flow::Stage>& others) {
  const uint64_t position = call.args().number("position").value_or(others.size() + 1);
  if (position < 1 || position > others.size() + 1) {
    throw UserError(fmt::format("the position must be from 1 to {}", others.size() + 1));
  }
  return position > others.size() ? flow::Place{} : flow::Place{flow::Where::before, others[position - 1].id};
}

void add_stage(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  flow::Stage stage;
  set_keys(stage, call);
  if (stage.id.empty()) stage.id = flow::next_id(flow.authored->flow);
  const bool joins_group = !stage.alongside.empty() && !call.args().has("position");
  const flow::Place place =
      joins_group ? flow::Place{flow::Where::alongside, stage.alongside} : place_at(call, flow.authored->flow.stages);
  edit_stage(services, call, flow, stage.id, "added",
             [&] { return flow::add_stage(flow.authored->flow, stage, place); });
}

void continue_stage(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  const flow::Stage& earlier = authored_stage(flow, call);
  const std::string& id = earlier.id;
  flow::Stage stage{.id = flow::next_id(flow.authored->flow), .after = std::vector{id}, .terminal = id};
  flow::set_key(stage, earlier.run.empty() ? "instruction" : "run", call.arg("text"));
  edit_stage(services, call, flow, stage.id, "added", [&] { return flow::add_stage(flow.authored->flow, stage); });
}

void change_stage(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  flow::Stage stage = authored_stage(flow, call);
  set_keys(stage, call);
  edit_stage(services, call, flow, stage.id, "changed",
             [&] { return flow::replace_stage(flow.authored->flow, stage.id, stage); });
}

void move_stage(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  const std::string id = authored_stage(flow, call).id;
  std::vector<flow::Stage> others = flow.authored->flow.stages;
  std::erase_if(others, [&](const flow::Stage& stage) { return stage.id == id; });
  edit_stage(services, call, flow, id, "moved",
             [&] { return flow::move_stage(flow.authored->flow, id, place_at(call, others)); });
}

void remove_stage(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  const auto edit = [&] {
    if (flow.started && flow.stages.size() == 1) throw UserError("a flow that has started keeps at least one stage");
    return plan_edit(services, call, flow, *flow.authored, flow::remove_stage(flow.authored->flow, call.arg("stage")),
                     fmt::format("stage {} removed", call.arg("stage")));
  };
  steer(services, call, flow, edit, answer_with_flow(services, call));
}

void set_flow_key(Services& services, const Call& call) {
  constexpr std::string_view param = "params.";
  constexpr std::string_view on_close = "on_close.";
  const FlowState& flow = flow_of(services, call);
  const std::string& key = call.arg("key");
  const std::string& value = call.arg("value");
  flow::Plan base = *flow.authored;
  flow::Flow edited = base.flow;
  if (key.starts_with(param) && value.empty()) {
    base.params.erase(key.substr(param.size()));
    edited.params.erase(key.substr(param.size()));
  } else if (key.starts_with(param)) {
    base.params[key.substr(param.size())] = edited.params[key.substr(param.size())] = value;
  } else if (key.starts_with(on_close)) {
    flow::set_key(edited.on_close, key.substr(on_close.size()), value);
  } else {
    flow::set_key(edited, key, value);
  }
  steer(
      services, call, flow, [&] { return plan_edit(services, call, flow, base, edited, key + " changed"); },
      answer_with_flow(services, call));
}

void set_budget(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  const auto show = [&services, call](const FlowState& now) {
    call.answer(flow_view(services, now, 0), [](const protocol::FlowView& view) {
      const std::string meter = indented(describe_budget(view.spending), "");
      return meter.empty() ? "Nothing has been spent, and there is no cap.\n" : meter;
    });
  };
  flow::Flow edited = flow.authored->flow;
  for (const char* cap : {"tokens", "cost"}) {
    if (call.args().has(cap))
      flow::set_key(edited, std::string("max_") + cap, call.arg(cap) == "none" ? "" : call.arg(cap));
  }
  if (edited == flow.authored->flow) return show(flow);
  steer(
      services, call, flow, [&] { return plan_edit(services, call, flow, *flow.authored, edited, "budget changed"); },
      show);
}

void new_flow(Services& services, const Call& call) {
  FlowOrder order = order_of(call, call.arg("from"));
  order.name = trim(call.arg("name"));
  create_flow_for(services, call, std::move(order), [&services, call](const FlowState& flow) {
    call.answer(flow_view(services, flow, 0), [](const protocol::FlowView& view) { return view.id + "\n"; });
  });
}

void start_flow(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  const auto start = std::make_shared<input::Start>();
  off_loop(
      services, call,
      [start, call, plan = flow.plan, folder = flow.folder] {
        *start = starting_point(*plan, folder, call.request().environment);
      },
      [&services, call, start, id = flow.id] {
        steer(services, call, services.flows.at(id), [&] { return *start; }, answer_with_flow(services, call));
      });
}

void archive_flow(Services& services, const Call& call) {
  steer(
      services, call, flow_of(services, call), [&] { return input::Archive{!call.args().has("undo")}; },
      answer_with_flow(services, call));
}

void show_flow(Services& services, const Call& call) {
  const flow::Plan& plan = *flow_of(services, call).authored;
  protocol::FlowText text{flow::to_toml(plan.flow), keys_in(plan.flow)};
  text.keys.merge(keys_in(plan.flow.on_close, "on_close."));
  for (const auto& [name, value] : plan.params) text.keys["params." + name] = value;
  call.answer(text, [](const protocol::FlowText& view) { return printable(view.toml); });
}

}  // namespace

Handlers editing_handlers() {
  return {{"budget", set_budget},
          {"flow new", new_flow},
          {"flow start", start_flow},
          {"flow set", set_flow_key},
          {"flow show", show_flow},
          {"flow archive", archive_flow},
          {"stage add", add_stage},
          {"stage edit", change_stage},
          {"stage move", move_stage},
          {"stage remove", remove_stage},
          {"stage continue", continue_stage}};
}

}  // namespace segue::server
