// Screens as the built-in agents draw them, cut down to what their rules read.
#pragma once

#include <string>
#include <string_view>

namespace segue::agent {

/// A whole frame on the alternate screen. The cursor is left at the ^ in `text`.
inline std::string frame(std::string text) {
  text.replace(text.find('^'), 1,
               "\x1b"
               "7");
  return "\x1b[?2004h\x1b[?1049h\x1b[?2026h\x1b[H\x1b[2J" + text +
         "\x1b"
         "8\x1b[?2026l";
}

inline const std::string rule = "────────────────────────────────────────\n";

inline std::string claude(const std::string& transcript = "", const std::string& box = "^",
                          const std::string& footer = "? for shortcuts") {
  return frame("  Claude Code\n\n" + transcript + "\n        ◐ medium · /effort\n" + rule + "❯\u00A0" + box + "\n" +
               rule + "  ⏸ manual mode on · " + footer);
}

inline const std::string claude_permission = rule +
                                             " Bash command\n\n Do you want to proceed?\n ^❯ 1. Yes\n   2. No\n\n"
                                             " tab to amend · esc to cancel";

inline std::string codex(const std::string& transcript = "",
                         const std::string& box = "^\x1b[2mAsk Codex to do anything\x1b[m") {
  return frame("  >_ OpenAI Codex\n\n" + transcript + "\n" + rule + "› " + box + "\n" + rule +
               "  GPT default · ~/p\n  ← for agents · ? for shortcuts");
}

inline std::string shaded_codex(const std::string& box) {
  return frame("  >_ OpenAI Codex\n\n    ⠈   ⢀\n›⠁" + box + "⡀    ⠁\n      ⠠\n  GPT default · ~/p\n  ? for shortcuts");
}

inline std::string gemini(const std::string& title, const std::string& transcript = "",
                          const std::string& box = "^  Type your message or @path/to/file") {
  return frame(transcript + "\n      ? for shortcuts\n" + rule + " Shift+Tab to accept edits\n\n > " + box +
               "\n\n workspace (/directory)") +
         "\x1b]0;" + title + " (p)\a";
}

inline std::string opencode(const std::string& transcript = "", const std::string& box = "^",
                            const std::string& footer = "/p") {
  return frame(transcript + "\n  ┃\n  ┃  " + box + "\n  ┃\n  ┃  Build · m1 mock\n  ╹▀▀▀▀▀▀▀▀▀▀\n   " + footer +
               "  ctrl+p commands");
}

/// A hook of Claude Code, Codex or Gemini CLI. `more` is further fields, each after a comma.
inline std::string event(const std::string& name, const std::string& more = "", const std::string& session = "s1") {
  return R"({"hook_event_name":")" + name + R"(","session_id":")" + session + '"' + more + '}';
}

inline std::string stop(const std::string& reply, const std::string& background = "") {
  return event("Stop", R"(,"last_assistant_message":")" + reply + R"(","background_tasks":[)" + background + ']');
}

}  // namespace segue::agent
