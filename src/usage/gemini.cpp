// Gemini CLI: PROJECT/chats/session-TIME-ID.jsonl, with the start of the id, and PROJECT/chats/ID/ for subagents. A
// message is written again, with its first time, whenever it changes.
#include <algorithm>

#include "usage/formats.h"
#include "usage/transcript.h"

namespace segue::usage {
namespace {

constexpr size_t id_in_name = 8;

/// Gemini counts cached tokens as input too, and thoughts and the prompts of its own tools apart.
agent::Tokens tokens_of(const Record& message) {
  const int64_t cached = message.count("tokens.cached");
  return {.input = std::max<int64_t>(message.count("tokens.input") - cached, 0) + message.count("tokens.tool"),
          .output = message.count("tokens.output") + message.count("tokens.thoughts"),
          .cache_read = cached};
}

void read_chat(const Path& file, const std::string& subagent, Tally& tally) {
  for (const Record& message : read_since(file, tally.window().from, "$set.lastUpdated")) {
    const auto time = message.time("timestamp");
    const std::string type = message.text("type");
    if (!time || (type != "user" && type != "gemini")) continue;
    const bool counted = message.has("tokens.input");
    const std::vector<Record> calls = message.items("toolCalls");
    if (counted) tally.add_reply(message.text("id"), {*time, subagent, message.text("model"), tokens_of(message)});
    for (const Record& call : calls) tally.add_tool_call(call.text("id"), *time);
    if (subagent.empty()) tally.add_step(*time, counted && calls.empty());
  }
}

}  // namespace

void read_gemini(const Path& folder, const std::string& conversation, Tally& tally) {
  const Time from = tally.window().from;
  const std::string ending = "-" + conversation.substr(0, id_in_name) + ".jsonl";
  for (const Path& project : entries_of(folder)) {
    for (const Path& file : entries_of(project / "chats")) {
      if (file.native().ends_with(ending) && is_fresh_transcript(file, from) &&
          first_record(file).text("sessionId") == conversation) {
        read_chat(file, "", tally);
      }
    }
    for (const Path& file : fresh_transcripts_below(project / "chats" / conversation, from)) {
      read_chat(file, file.stem(), tally);
    }
  }
}

}  // namespace segue::usage
