#include "audit/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "audit/critical_path.h"
#include "audit/markdown.h"
#include "audit/stored_form.h"

namespace segue::audit {
namespace {

using markdown::code;
using markdown::row;
using markdown::words;

// GitHub takes 65,536 characters in a pull request, and Mermaid 500 edges.
constexpr size_t room_for_graph = 6'000;
constexpr size_t most_edges = 300;
constexpr size_t room_for_table = 12'000;
constexpr size_t room_for_details = 30'000;
constexpr size_t room_for_files = 3'000;
constexpr size_t room_for_output = 1'500;

/// As many of `count` pieces as fit, and a line that says how many did not.
template <class Piece>
std::string as_many_as_fit(size_t count, size_t room, Piece piece) {
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    const std::string next = piece(i);
    if (text.size() + next.size() > room) return text + fmt::format("\nAnd {} more.\n", count - i);
    text += next;
  }
  return text;
}

std::string figure(std::optional<int64_t> number) { return number ? std::to_string(*number) : "unknown"; }

std::vector<std::string> usage_cells(const agent::Usage& usage) {
  const auto tokens = [&](int64_t agent::Tokens::* kind) {
    return figure(usage.tokens ? std::optional((*usage.tokens).*kind) : std::nullopt);
  };
  return {usage.model.empty() ? "unknown" : code(usage.model),
          tokens(&agent::Tokens::input),
          tokens(&agent::Tokens::output),
          tokens(&agent::Tokens::cache_read),
          tokens(&agent::Tokens::cache_write),
          figure(usage.tool_calls),
          figure(usage.subagents),
          usage.cost ? fmt::format("${:.4f}{}", *usage.cost, usage.estimated ? " (estimate)" : "") : "unknown"};
}

using Files = std::map<std::string, engine::FileChange>;

/// By stage, over all of its rounds: a return must not drop the first round's files from a pull request.
std::map<std::string, Files> changed_files(const engine::FlowState& flow) {
  std::map<std::string, Files> changed;
  for (const engine::Entry& entry : flow.journal) {
    const auto* done = std::get_if<engine::fact::ChoreDone>(&entry.fact);
    if (!done) continue;
    for (const engine::FileChange& file : done->changes) changed[entry.stage][file.path] = file;
  }
  return changed;
}

struct Reporter {
  const engine::FlowState& flow;
  const protocol::FlowView& view;
  const Places& places;
  CriticalPath path = critical_path(flow);
  std::vector<Duration> taken = time_taken(flow);
  std::map<std::string, Files> changed = changed_files(flow);

  std::string state_of(size_t i) const {
    const protocol::StageView& stage = view.stages[i];
    return std::string(stage.skipped ? "skipped" : label(stage.state)) + (stage.stale ? ", stale" : "");
  }

  std::string summary() const {
    std::string text = fmt::format("# {}\n\n- State: **{}**, with {} of {} stages done{}\n", words(view.name),
                                   label(view.state), view.stages_done, view.stages_total,
                                   flow.ended ? " in " + rough_duration(view.updated - view.created) : "");
    if (view.spending.attempts > 0) text += fmt::format("- Spent: {}\n", describe(view.spending));
    if (!path.stages.empty()) text += fmt::format("- Critical path: {}\n", words(describe(flow, path)));
    if (is_forgotten(flow)) text += "- Its texts were forgotten.\n";
    return text;
  }

  /// Nothing, if it would be too large to draw.
  std::string graph() const {
    std::string lines;
    size_t edges = 0;
    const auto is_critical = [&](size_t i) { return std::ranges::count(path.stages, i) > 0; };
    for (size_t i = 0; i < flow.stages.size(); ++i) {
      lines += fmt::format("  s{}[\"{}\"]\n", i, markdown::mermaid_label(flow.stage(i).id + " · " + state_of(i)));
      const std::vector<size_t> branches = flow.branches(i);
      for (const size_t earlier : branches.empty() ? flow.step(i).after : branches) {
        lines += fmt::format("  s{} {} s{}\n", earlier, is_critical(earlier) && is_critical(i) ? "==>" : "-->", i);
      }
      if (const auto target = flow.find(flow.stage(i).returns_to); target && flow.stages[i].returns > 0) {
        lines += fmt::format("  s{} -. returned .-> s{}\n", i, *target);
      }
      edges += flow.step(i).after.size() + 1;
      if (edges > most_edges || lines.size() > room_for_graph) return "";
    }
    return lines.empty() ? "" : "\n```mermaid\nflowchart TD\n" + lines + "```\n";
  }

  std::string stage_row(size_t i) const {
    const protocol::StageView& stage = view.stages[i];
    const std::string grounds = words(places.hide(stage.basis.empty() ? stage.reason : stage.basis));
    return row({code(stage.id), state_of(i), words(stage.agent + (stage.role.empty() ? "" : ", as " + stage.role)),
                std::to_string(stage.attempts), stage.attempts > 0 ? rough_duration(taken[i]) : "",
                stage.evidence ? fmt::format("**{}**: {}", name_of(*stage.evidence), grounds) : grounds});
  }

  std::string stages() const {
    return "\n## Stages\n\n" + markdown::heading_row({"Stage", "State", "Agent", "Attempts", "Time", "Evidence"}) +
           as_many_as_fit(flow.stages.size(), room_for_table, [&](size_t i) { return stage_row(i); });
  }

  std::string usage() const {
    std::vector<std::string> rows;
    for (size_t i = 0; i < flow.stages.size(); ++i) {
      const std::vector<engine::Attempt>& attempts = flow.stages[i].attempts;
      for (size_t n = 0; n < attempts.size(); ++n) {
        if (!attempts[n].usage) continue;
        std::vector<std::string> cells = usage_cells(*attempts[n].usage);
        cells.insert(cells.begin(), {code(flow.stage(i).id), std::to_string(n + 1)});
        rows.push_back(row(cells));
      }
    }
    if (rows.empty()) return "";
    return "\n## Usage\n\n" +
           markdown::heading_row({"Stage", "Attempt", "Model", "Input", "Output", "Cache read", "Cache write",
                                  "Tool calls", "Subagents", "Cost"}) +
           as_many_as_fit(rows.size(), room_for_table, [&](size_t n) { return rows[n]; }) +
           (flow.spending.estimated ? "\nAn estimate is the agent's tokens at list prices. It is not a bill.\n" : "");
  }

  std::string files(size_t i) const {
    const engine::StageRun& run = flow.stages[i];
    std::vector<std::string> rows;
    const Files own = changed.contains(flow.stage(i).id) ? changed.at(flow.stage(i).id) : Files{};
    rows.reserve(own.size());
    for (const auto& [name, file] : own) {
      rows.push_back(
          row({code(places.hide(name)), std::string(name_of(file.change)), file.claimed ? "verified" : "not claimed"}));
    }
    for (const engine::Claim& claim : run.round.claims) {
      if (claim.finding == engine::Finding::verified) continue;
      rows.push_back(row({code(places.hide(claim.path)), "none", std::string(name_of(claim.finding))}));
    }
    if (rows.empty()) return "";
    const std::vector<std::string> others(run.round.shared_with.begin(), run.round.shared_with.end());
    return "\n" + markdown::heading_row({"File", "Change", "The agent's claim"}) +
           as_many_as_fit(rows.size(), room_for_files, [&](size_t n) { return rows[n]; }) +
           (others.empty() ? "" : "\nThe attribution is shared with " + code(join(others, ", ")) + ".\n");
  }

  /// An agent's reply has its point at the start, and a command's output at the end.
  std::string output(size_t i) const {
    if (trim(view.stages[i].output).empty()) return "";
    const std::string whole = places.hide(view.stages[i].output);
    if (whole.size() <= room_for_output) return "\n" + markdown::block(whole);
    return "\n" + markdown::block(flow.is_shell(i) ? "…" + std::string(tail(whole, room_for_output))
                                                   : std::string(head(whole, room_for_output)) + "…");
  }

  std::string details(size_t i) const {
    const engine::StageRun& run = flow.stages[i];
    std::string text;
    if (const auto& item = flow.step(i).item; item && !item->empty())
      text += "\nItem: " + code(places.hide(*item)) + "\n";
    if (!flow.is_join(i)) text += output(i) + files(i);
    std::vector<std::string> attached;
    attached.reserve(run.evidence.size());
    for (const auto& [name, bytes] : run.evidence) attached.push_back(places.hide(name));
    if (!attached.empty()) text += "\nAttached: " + code(join(attached, ", ")) + "\n";
    return text.empty() ? "" : "\n### " + code(flow.stage(i).id) + "\n" + text;
  }

  std::string results() const {
    const std::string text = as_many_as_fit(flow.stages.size(), room_for_details, [&](size_t i) { return details(i); });
    return text.empty() ? "" : "\n## Results\n" + text;
  }
};

}  // namespace

std::string report(const engine::FlowState& flow, const protocol::FlowView& view, const Places& places) {
  const Reporter parts{flow, view, places};
  return parts.summary() + parts.graph() + parts.stages() + parts.results() + parts.usage();
}

}  // namespace segue::audit
