#include "server/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "pty/unicode.h"

namespace segue::server {
namespace {

using engine::Need;
using engine::State;

constexpr size_t longest_cell = 400;

struct Look {
  std::string_view mark;
  std::string_view colour;
};

Look look_of(State state) {
  constexpr auto looks = std::to_array<Look>(
      {{"·", "2"}, {"▶", "36"}, {"!", "1;33"}, {"✓", "32"}, {"↺", "35"}, {"✗", "31"}, {"✗", "31"}, {"■", "2"}});
  static_assert(looks.size() == names(State{}).size());
  return looks.at(static_cast<size_t>(state));
}

std::string_view last_lines(std::string_view text, size_t count) {
  text = tail(text.substr(0, text.find_last_not_of(" \n") + 1), count * 200);
  size_t start = text.size();
  while (count-- > 0 && start != std::string_view::npos && start > 0) start = text.rfind('\n', start - 1);
  return start == std::string_view::npos || text.empty() ? text : text.substr(start + 1);
}

std::string elapsed(const protocol::StageView& stage) {
  return stage.started ? rough_duration(stage.ended.value_or(now()) - *stage.started) : "";
}

std::string attempts_text(const std::vector<protocol::AttemptView>& history) {
  std::vector<std::vector<std::string>> rows;
  for (const protocol::AttemptView& attempt : history) {
    auto& row = rows.emplace_back(
        std::vector{std::to_string(rows.size() + 1), clock_time(attempt.started), attempt.cause, attempt.terminal});
    if (!attempt.usage) continue;
    const agent::Usage& usage = *attempt.usage;
    const auto count = [](const std::optional<int64_t>& number) {
      return number ? std::to_string(*number) : "unknown";
    };
    const protocol::SpendingView spent{usage.tokens ? std::optional(usage.tokens->total()) : std::nullopt, usage.cost,
                                       usage.estimated, false, 1};
    row.insert(row.end(), {usage.model, describe(spent), "tool calls: " + count(usage.tool_calls),
                           "subagents: " + count(usage.subagents)});
  }
  return table(rows);
}

std::string advice(const std::string& flow, const protocol::StageView& stage, const Ink& ink) {
  const std::string commands = remedy(stage.need, flow, stage.id, stage.terminal.value_or(""));
  return commands.empty() ? "" : ink.dim(indented(commands, "    "));
}

}  // namespace

std::string Ink::paint(std::string_view code, std::string_view text) const {
  return colour_ && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[m", code, text) : std::string(text);
}

std::string Ink::as(State state, std::string_view text) const { return paint(look_of(state).colour, text); }

std::string Ink::mark(State state) const { return as(state, look_of(state).mark); }

size_t width_of(std::string_view text) {
  return static_cast<size_t>(pty::text_width(summary_line(text, longest_cell)));
}

std::string padded(std::string_view text, size_t width) {
  return summary_line(text, longest_cell) + std::string(width - std::min(width, width_of(text)), ' ');
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string lines;
  const std::string clean = printable(text.substr(0, text.find_last_not_of('\n') + 1));
  for (const std::string_view line : split(clean, '\n')) lines.append(margin).append(line).append("\n");
  return clean.empty() ? "" : lines;
}

std::string table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] > 0) text += padded(row[i], widths[i] + 2);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string facts(std::vector<std::vector<std::string>> rows) {
  std::erase_if(rows, [](const auto& row) { return row[1].empty(); });
  return table(rows);
}

std::string remedy(Need need, const std::string& flow, const std::string& stage, const std::string& terminal) {
  const std::string target = flow + " " + stage;
  switch (need) {
    case Need::approval:
      return fmt::format("segue stage show {0}\nsegue approve {0}\nsegue return {0} -m NOTE\nsegue reject {0}", target);
    case Need::terminal: return "segue attach " + terminal;
    case Need::decision: return fmt::format("segue stage show {0}\nsegue stage redo|done|skip {0}", target);
    case Need::resume: return "segue resume " + flow;
    case Need::budget: return "segue budget " + flow + " --tokens N|none --cost DOLLARS|none";
    case Need::nothing: return "";
  }
  return "";
}

std::string flow_heading(const protocol::FlowSummary& flow, const Ink& ink) {
  const std::string size =
      fmt::format("{} · {} stage{}", flow.id, flow.stages_total, flow.stages_total == 1 ? "" : "s");
  return fmt::format("{}  {}\n", ink.bold(summary_line(flow.name, longest_cell)), ink.dim(size));
}

std::string warnings_text(const protocol::FlowView& flow, const Ink& ink) {
  constexpr size_t most_told = 10;
  std::string text;
  size_t told = 0;
  for (const protocol::StageView& stage : flow.stages) {
    if (stage.warning.empty() || told++ >= most_told) continue;
    text += fmt::format("{} {}: {}\n", ink.as(State::needs_you, "warning:"), stage.id,
                        summary_line(stage.warning, longest_cell));
  }
  return text;
}

std::string flow_text(const protocol::FlowView& flow, const Ink& ink) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(flow.stages.size());
  for (const protocol::StageView& stage : flow.stages) {
    const std::string detail = stage.basis + (stage.basis.empty() || stage.reason.empty() ? "" : "; ") + stage.reason;
    rows.push_back({stage.id, std::string(stage.skipped ? "skipped" : label(stage.state)), stage.agent,
                    stage.terminal.value_or(""), elapsed(stage), detail});
  }
  std::string text = flow_heading(flow, ink);
  const std::string aligned = table(rows);
  const std::vector<std::string_view> lines = split(aligned, '\n');
  for (size_t i = 0; i < flow.stages.size(); ++i)
    text += fmt::format("{} {}\n", ink.mark(flow.stages[i].state), lines[i]);
  return text + warnings_text(flow, ink) + outcome_text(flow, ink);
}

std::string outcome_text(const protocol::FlowView& flow, const Ink& ink) {
  constexpr size_t most_told = 10;
  constexpr size_t lines_shown = 12;
  std::string text;
  size_t told = 0;
  for (const protocol::StageView& stage : flow.stages) {
    if ((stage.state != State::failed && stage.state != State::needs_you) || told++ >= most_told) continue;
    text += fmt::format("\n{} {} {}: {}\n", ink.mark(stage.state), ink.bold(stage.id), label(stage.state),
                        summary_line(stage.reason, longest_cell));
    if (stage.need != Need::terminal) text += indented(last_lines(stage.output, lines_shown), "  │ ");
    text += advice(flow.id, stage, ink);
  }
  text += "\n" + indented(describe_budget(flow.spending), "spent: ");
  if (!flow.worktree.empty()) {
    text += printable(fmt::format("Its work is in {0}\n`segue review {1}` shows it, and `segue finish {1}` merges it\n",
                                  flow.worktree, flow.id));
  }
  text += fmt::format("{}: {} of {} stages done", ink.as(flow.state, flow.paused ? "paused" : label(flow.state)),
                      flow.stages_done, flow.stages_total);
  if (has_ended(flow.state)) return text + fmt::format(" in {}\n", rough_duration(flow.updated - flow.created));
  if (flow.state == State::planned) return text + fmt::format("; `segue flow start {}` starts it\n", flow.id);
  if (flow.paused) return text + fmt::format("; `segue resume {}` lets it go on\n", flow.id);
  if (flow.need == Need::budget)
    return text + fmt::format("; {}\n    {}\n", flow.reason, remedy(flow.need, flow.id, "", ""));
  if (flow.need == Need::resume)
    return text + fmt::format("; {}: `segue resume {}` takes it up\n", flow.reason, flow.id);
  return text + "\n" + (flow.need == Need::nothing ? indented(flow.reason, "") : "");
}

std::string stage_text(const std::string& flow, const protocol::StageDetail& stage, const Ink& ink) {
  std::string text =
      fmt::format("{} {}  {}\n", ink.mark(stage.state), ink.bold(stage.id), ink.as(stage.state, label(stage.state)));
  std::vector<std::vector<std::string>> rows{{"Why", stage.reason},
                                             {"Evidence", stage.basis},
                                             {"Agent", stage.agent + " " + stage.model},
                                             {"Role", stage.role},
                                             {"Terminal", stage.terminal.value_or("")},
                                             {"Starts", stage.starts},
                                             {"Done when", stage.done_when},
                                             {"Time", elapsed(stage)},
                                             {"Item", stage.item.value_or("")},
                                             {"Worktree", stage.worktree},
                                             {"Spent", describe(stage.spending)},
                                             {"Attached", join(stage.attached, ", ")},
                                             {"Warning", stage.warning}};
  text += indented(facts(std::move(rows)), "  ");
  const auto section = [&](std::string_view title, std::string_view body) {
    if (!trim(body).empty()) text += fmt::format("\n{}\n{}", ink.bold(title), indented(body, "  │ "));
  };
  const auto written = stage.keys.find(stage.keys.contains("run") ? "run" : "instruction");
  section(stage.attempts > 0 ? "Delivered" : "To deliver", stage.attempts > 0 ? stage.delivered : written->second);
  section("Output", stage.output);
  section("The check's output", stage.check_output);
  section("Proposes", join(stage.proposals, "\n\n"));
  section("Files", protocol::describe_files(stage));
  if (stage.history.size() > 1 || stage.spending.attempts > 0) section("Attempts", attempts_text(stage.history));
  return text + (stage.need == Need::nothing ? "" : "\n" + advice(flow, stage, ink));
}

std::string flow_list_text(const std::vector<protocol::FlowSummary>& flows, bool with_projects) {
  if (flows.empty()) return "No flows yet. `segue run FILE` runs one, and `segue` opens the workspace.\n";
  std::vector<std::vector<std::string>> rows{
      {"FLOW", "STATE", "DONE", "CHANGED", "NAME", with_projects ? "PROJECT" : ""}};
  for (const protocol::FlowSummary& flow : flows) {
    rows.push_back({flow.id,
                    fmt::format("{}{}", flow.paused ? "paused" : label(flow.state), flow.archived ? ", archived" : ""),
                    fmt::format("{}/{}", flow.stages_done, flow.stages_total),
                    rough_duration(now() - flow.updated) + " ago", flow.name, with_projects ? flow.project : ""});
  }
  return table(rows);
}

std::string log_text(const std::vector<protocol::LogLine>& lines) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(lines.size());
  for (const protocol::LogLine& line : lines) rows.push_back({clock_time(line.time), line.stage, line.text});
  return table(rows);
}

std::string inbox_text(const std::vector<protocol::InboxItem>& items, const Ink& ink) {
  std::string text;
  for (const protocol::InboxItem& item : items) {
    const std::string where =
        item.flow.empty() ? item.terminal : fmt::format("{} ({}) {}", item.flow_name, item.flow, item.stage);
    text += fmt::format("{} {}: {}\n", ink.mark(State::needs_you), ink.bold(summary_line(where, longest_cell)),
                        summary_line(item.reason, longest_cell));
    text += ink.dim(indented(remedy(item.need, item.flow, item.stage, item.terminal), "    "));
  }
  return items.empty() ? "Nothing needs you.\n" : text;
}

std::string explanation_text(const protocol::Explanation& view) {
  const std::string stage = view.state ? fmt::format("{} of {}: {}", view.stage, view.flow, label(*view.state)) : "";
  return facts({{"Stage", stage},
                {"Why", view.reason},
                {"Evidence", view.basis},
                {"Delivery", view.delivery},
                {"Terminal", view.terminal.empty() ? "" : view.terminal + ": " + view.activity},
                {"Because", view.rule},
                {"Signals seen", join(view.signals_seen, ", ")},
                {"Waiting for", view.waiting_for == view.reason ? "" : view.waiting_for}}) +
         indented(view.remedy, "    ");
}

std::string terminal_list_text(const std::vector<protocol::TerminalView>& terminals) {
  if (terminals.empty()) return "No terminals are open. `segue term new` opens one.\n";
  std::vector<std::vector<std::string>> rows{{"ID", "STATE", "SIZE", "STAGE", "COMMAND", "DETAIL"}};
  for (const protocol::TerminalView& terminal : terminals) {
    rows.push_back({terminal.id, terminal.state, fmt::format("{}x{}", terminal.columns, terminal.rows), terminal.stage,
                    terminal.command, terminal.reason.empty() ? terminal.title : terminal.reason});
  }
  return table(rows);
}

}  // namespace segue::server
