#include "tui/views/library_view.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "flow/keys.h"
#include "tui/views/detail.h"
#include "tui/views/list_view.h"
#include "tui/views/marks.h"

namespace segue::tui {
namespace {

std::pair<Line, Line> entry_row(const std::string& name, const std::string& scope, const std::string& about,
                                const std::string& error) {
  return {
      {{fmt::format("{:<15} ", name), Tone::strong}, error.empty() ? Span{about} : Span{"✗ cannot be read", Tone::bad}},
      {{scope, Tone::muted}}};
}

std::pair<Line, Line> shelf_row(const Model& model, size_t i) {
  switch (model.shelf) {
    case Shelf::routines: {
      const protocol::RoutineView& routine = model.routines[i];
      return entry_row(routine.name, routine.scope, routine.description, routine.error);
    }
    case Shelf::roles: {
      const protocol::RoleView& role = model.roles[i];
      return entry_row(role.name, role.scope, role.keys.contains("description") ? role.keys.at("description") : "",
                       role.error);
    }
    case Shelf::rules: return {{{fmt::format("{}. ", i + 1), Tone::muted}, {summary_line(model.rules[i], 200)}}, {}};
    case Shelf::settings: break;
  }
  const auto& [key, value] = *std::next(model.settings.begin(), static_cast<std::ptrdiff_t>(i));
  return {{{fmt::format("{:<16}", key), Tone::strong}, value.empty() ? Span{"the default", Tone::muted} : Span{value}},
          {}};
}

void describe(Document& document, const protocol::RoutineView& routine, const std::string& toml) {
  document.text(routine.error, Tone::bad).text(routine.description);
  document.text(counted(routine.stages, "stage") + " · " + routine.scope, Tone::muted);
  if (!routine.params.empty()) document.heading("Params");
  for (const auto& [name, value] : routine.params)
    document.field(name, value.empty() ? "asked for when it is run" : value);
  document.section("As a file", toml);
}

void describe(Document& document, const protocol::RoleView& role) {
  document.text(role.error, Tone::bad);
  for (const auto& [key, value] : role.keys) {
    if (key != "prompt") document.field(label_for(key), value);
  }
  if (role.keys.contains("prompt")) document.section("What the agent is told", role.keys.at("prompt"));
}

std::string shelf_failure(const Model& model) {
  constexpr std::array commands{"routine list", "role list", "rule list", "config list"};
  return model.failure(commands.at(static_cast<size_t>(model.shelf)));
}

}  // namespace

const std::pair<const std::string, std::string>& selected_setting(const Model& model) {
  return *std::next(model.settings.begin(), static_cast<std::ptrdiff_t>(model.row));
}

Document shelf_document(const Model& model) {
  Document document;
  if (!shelf_failure(model).empty()) return document.text(shelf_failure(model), Tone::bad);
  if (model.row >= model.shelf_size()) return document;
  switch (model.shelf) {
    case Shelf::routines: describe(document, model.routines[model.row], model.routine_text.toml); break;
    case Shelf::roles: describe(document, model.roles[model.row]); break;
    case Shelf::rules:
      document.text(model.rules[model.row])
          .gap()
          .text("Every agent that starts in this project is given its rules.", Tone::muted);
      break;
    case Shelf::settings:
      for (const flow::KeyInfo& key : flow::keys_of<flow::Settings>()) {
        if (key.name == selected_setting(model).first) document.text(key.help).gap();
      }
      document.field("Now", selected_setting(model).second);
  }
  return document;
}

void draw_library_view(const Scene& scene, Canvas canvas) {
  const Model& model = scene.model;
  Canvas tabs = canvas.cut_top(1).inset(0, 1);
  for (size_t i = 0; i < names(Shelf{}).size(); ++i) {
    const bool current = static_cast<Shelf>(i) == model.shelf;
    const Line tab{{fmt::format("{} {} {}", current ? "‹" : " ", name_of(static_cast<Shelf>(i)), current ? "›" : " "),
                    current ? Tone::key : Tone::muted}};
    const Canvas place = tabs.cut_left(width_of(tab));
    place.put({}, tab);
    place.target({.kind = Target::Kind::shelf, .index = i});
  }
  if (!shelf_failure(model).empty()) return draw_detail(scene, canvas);
  if (model.shelf == Shelf::rules && model.rules.empty()) {
    return draw_empty(model, canvas, "No rules yet",
                      "A rule is a sentence that every agent in this project is given, such as \"Never edit the "
                      "generated files\".",
                      {"a"});
  }
  const int detail_rows = model.shelf == Shelf::rules || model.shelf == Shelf::settings ? 6 : canvas.rows();
  draw_list_view(scene, canvas, std::string(name_of(model.shelf)), model.shelf_size(), detail_rows,
                 [&](size_t i) { return shelf_row(model, i); });
}

}  // namespace segue::tui
