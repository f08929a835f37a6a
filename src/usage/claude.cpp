// Claude Code: PROJECT/ID.jsonl, with a record for each block of a reply, and PROJECT/ID/subagents/.
#include "usage/formats.h"
#include "usage/transcript.h"

namespace segue::usage {
namespace {

void read_reply(const Record& record, Time time, const std::string& subagent, Tally& tally) {
  if (!record.has("message.usage.input_tokens")) return;
  tally.add_reply(record.text("message.id"),
                  {.time = time,
                   .subagent = subagent,
                   .model = record.text("message.model"),
                   .tokens = {.input = record.count("message.usage.input_tokens"),
                              .output = record.count("message.usage.output_tokens"),
                              .cache_read = record.count("message.usage.cache_read_input_tokens"),
                              .cache_write = record.count("message.usage.cache_creation_input_tokens")},
                   .cache_write_1h = record.count("message.usage.cache_creation.ephemeral_1h_input_tokens")});
  for (const Record& block : record.items("message.content")) {
    if (block.text("type").ends_with("tool_use")) tally.add_tool_call(block.text("id"), time);
  }
}

void read_transcript(const Path& file, const std::string& subagent, Tally& tally) {
  for (const Record& record : read_since(file, tally.window().from, "timestamp")) {
    const auto time = record.time("timestamp");
    const std::string type = record.text("type");
    if (!time) continue;
    if (type == "assistant") read_reply(record, *time, subagent, tally);
    if (!subagent.empty()) continue;
    if (type == "user" || type == "assistant") {
      const std::string stop = record.text("message.stop_reason");
      tally.add_step(*time, stop == "end_turn" || stop == "stop_sequence");
    } else if (record.text("subtype") == "turn_duration") {
      tally.add_step(*time, /*ends_turn=*/true);
    }
  }
}

}  // namespace

void read_claude(const Path& folder, const std::string& conversation, Tally& tally) {
  const Time from = tally.window().from;
  for (const Path& project : entries_of(folder)) {
    const Path transcript = project / (conversation + ".jsonl");
    if (!is_fresh_transcript(transcript, from)) continue;
    read_transcript(transcript, "", tally);
    for (const Path& file : fresh_transcripts_below(project / conversation / "subagents", from)) {
      read_transcript(file, file.stem(), tally);
    }
  }
}

}  // namespace segue::usage
