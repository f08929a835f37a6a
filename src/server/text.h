// Views as text for a person. Whatever came from a user or an agent is made printable here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protocol/views.h"

namespace segue::server {

/// Colour, where the caller's terminal wants it.
class Ink {
 public:
  explicit Ink(bool colour) : colour_(colour) {}

  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string dim(std::string_view text) const { return paint("2", text); }
  std::string as(engine::State state, std::string_view text) const;
  /// A state's own sign, so that none depends on colour.
  std::string mark(engine::State state) const;

 private:
  std::string paint(std::string_view code, std::string_view text) const;

  bool colour_;
};

/// Rows in aligned columns. Each cell becomes one printable line.
std::string table(const std::vector<std::vector<std::string>>& rows);
/// A table of labels and values, without the empty ones.
std::string facts(std::vector<std::vector<std::string>> rows);
/// `text` as one printable line, filled with spaces to `width` columns.
std::string padded(std::string_view text, size_t width);
size_t width_of(std::string_view text);
/// Printable lines, each after `margin`.
std::string indented(std::string_view text, std::string_view margin);

std::string flow_heading(const protocol::FlowSummary& flow, const Ink& ink);
/// A line for each of the first stages that has a warning.
std::string warnings_text(const protocol::FlowView& flow, const Ink& ink);
std::string flow_text(const protocol::FlowView& flow, const Ink& ink);
/// How a flow stands when `run` or `wait` returns: what failed, what needs the person and what they can do.
std::string outcome_text(const protocol::FlowView& flow, const Ink& ink);
std::string stage_text(const std::string& flow, const protocol::StageDetail& stage, const Ink& ink);
std::string flow_list_text(const std::vector<protocol::FlowSummary>& flows, bool with_projects);
std::string log_text(const std::vector<protocol::LogLine>& lines);
std::string inbox_text(const std::vector<protocol::InboxItem>& items, const Ink& ink);
std::string explanation_text(const protocol::Explanation& view);
std::string terminal_list_text(const std::vector<protocol::TerminalView>& terminals);

/// The commands that answer a need.
std::string remedy(engine::Need need, const std::string& flow, const std::string& stage, const std::string& terminal);

}  // namespace segue::server
