#include "flow/json.h"

#include "base/error.h"
#include "base/json.h"
#include "flow/describe.h"

namespace segue::flow {
namespace {

/// Leaves out the fields that have their default, which keeps a journal small. So a default can never change.
template <class Field>
void write_given(Json& json, const char* key, const Field& field, const Field& unset) {
  if (field != unset) json[key] = field;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): Type is a type
#define SEGUE_WRITE_GIVEN(field) write_given(json, #field, value.field, unset.field);
#define SEGUE_LASTING_JSON(Type, ...)                                         \
  void to_json(Json& json, const Type& value) {                               \
    static const Type unset{};                                                \
    json = Json::object();                                                    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(SEGUE_WRITE_GIVEN, __VA_ARGS__)) \
  }                                                                           \
  void from_json(const Json& json, Type& value) {                             \
    value = {};                                                               \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(SEGUE_JSON_READ, __VA_ARGS__))   \
  }
// NOLINTEND(bugprone-macro-parentheses)

SEGUE_LASTING_JSON(AgentChoice, agent, role, model, effort, permissions, fallback)
SEGUE_LASTING_JSON(Source, project, flow, stage)
SEGUE_LASTING_JSON(ForEach, items, file, stage)
SEGUE_LASTING_JSON(Stage, id, instruction, run, choice, after, alongside, waits_for, terminal, until, verify,
                   uses_check, retries, approval, require_report, closes, timeout, for_each, max_parallel, worktree,
                   on_conflict, returns_to, max_returns, verifier)
SEGUE_LASTING_JSON(OnClose, notify, run, flow)
SEGUE_LASTING_JSON(Flow, name, description, choice, params, stages, on_close, max_parallel, worktree, setup, copy,
                   repositories, team, max_handoffs, max_tokens, max_cost)
SEGUE_LASTING_JSON(Launch, agent, role, prompt, model, effort, permissions)
SEGUE_LASTING_JSON(Step, launch, fallback, after, mentions, continues, verify, retries, wants_diff, routes,
                   own_worktree, lists_items)
SEGUE_LASTING_JSON(Plan, flow, params, steps, team, chained)
SEGUE_LASTING_JSON(Role, description, prompt, choice, wants_diff, routes)
SEGUE_LASTING_JSON(Settings, choice, check, notify, prefix, scrollback, stall, verify_timeout, retention, allow_full,
                   theme, ascii)

template <class T>
std::string to_json_text(const T& value) {
  return dump(Json(value));
}

template <class T>
T from_json_text(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (!json.is_object()) throw std::invalid_argument("it is not an object");
    return json.get<T>();
  } catch (const Json::exception& error) {
    throw UserError(std::string("cannot read this JSON: ") + error.what());
  } catch (const std::invalid_argument& error) {
    throw UserError(std::string("cannot read this JSON: ") + error.what());
  }
}

template std::string to_json_text(const Stage&);
template std::string to_json_text(const Flow&);
template std::string to_json_text(const Plan&);
template Stage from_json_text(std::string_view);
template Flow from_json_text(std::string_view);
template Plan from_json_text(std::string_view);

std::string plan_json(const Plan& plan) {
  const auto ids = [&](const std::vector<size_t>& stages) {
    Json list = Json::array();
    for (const size_t stage : stages) list.push_back(plan.flow.stages[stage].id);
    return list;
  };
  const auto given = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json{{"name", plan.flow.name}, {"params", plan.params}, {"waves", Json::array()}, {"stages", Json::array()}};
  for (const std::vector<size_t>& wave : waves(plan)) json["waves"].push_back(ids(wave));
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    const Stage& stage = plan.flow.stages[i];
    const Step& step = plan.steps[i];
    Json& entry = json["stages"].emplace_back();
    entry["id"] = stage.id;
    entry["instruction"] = given(stage.instruction);
    entry["run"] = given(stage.run);
    entry["agent"] = given(step.launch.agent);
    entry["role"] = given(step.launch.role);
    entry["model"] = given(step.launch.model);
    entry["effort"] = given(step.launch.effort);
    entry["permissions"] = step.launch.permissions;
    entry["after"] = ids(step.after);
    entry["continues"] = given(step.continues ? plan.flow.stages[*step.continues].id : "");
    entry["verify"] = given(step.verify);
    entry["approval"] = stage.approval;
    entry["starts"] = describe_start(plan, i);
    entry["done_when"] = describe_done(plan, i);
  }
  return dump(json);
}

}  // namespace segue::flow
