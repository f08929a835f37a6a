// Codex: YEAR/MONTH/DAY/rollout-TIME-ID.jsonl for each thread. A subagent's starts with a copy of its parent's.
#include <algorithm>
#include <ranges>

#include "usage/formats.h"
#include "usage/transcript.h"

namespace segue::usage {
namespace {

/// Codex counts cached tokens as input too.
agent::Tokens tokens_of(const Record& record) {
  const int64_t read = record.count("payload.usage.cached_input_tokens");
  const int64_t written = record.count("payload.usage.cache_write_input_tokens");
  return {.input = std::max<int64_t>(record.count("payload.usage.input_tokens") - read - written, 0),
          .output = record.count("payload.usage.output_tokens"),
          .cache_read = read,
          .cache_write = written};
}

void read_thread(const Path& file, const std::string& conversation, Tally& tally) {
  const Record start = first_record(file);
  const std::string thread = start.text("payload.id");
  if (thread != conversation && start.text("payload.session_id") != conversation) return;
  const std::string subagent = thread == conversation ? "" : thread;
  const int64_t copied = start.count("payload.subagent_history_start_ordinal");

  for (const Record& record : read_since(file, tally.window().from, "timestamp")) {
    const auto time = record.time("timestamp");
    if (!time || record.count("ordinal") < copied) continue;
    const std::string type = record.text("type");
    const std::string kind = record.text("payload.type");
    const std::string id = thread + record.text("timestamp") + std::to_string(record.count("ordinal"));
    if (type == "token_usage_record" && record.has("payload.usage.input_tokens")) {
      tally.add_reply(id, {*time, subagent, record.text("payload.model"), tokens_of(record)});
    } else if (type == "response_item" && kind.ends_with("_call")) {
      tally.add_tool_call(id, *time);
    } else if (subagent.empty() && (kind == "task_started" || kind == "task_complete" || kind == "turn_aborted")) {
      tally.add_step(*time, kind != "task_started");
      if (record.has("payload.error")) tally.add_reply(id, {.time = *time});
    }
  }
}

/// The transcripts of each day from the conversation's first, since a subagent's is among them.
std::vector<Path> transcripts_since_start(const Path& folder, const std::string& conversation) {
  const auto latest_first = [](const Path& path) { return entries_of(path) | std::views::reverse; };
  const auto is_its_own = [&](const Path& file) { return file.stem().string().ends_with(conversation); };
  std::vector<Path> files;
  for (const Path& year : latest_first(folder)) {
    for (const Path& month : latest_first(year)) {
      for (const Path& day : latest_first(month)) {
        const std::vector<Path> of_day = entries_of(day);
        files.insert(files.end(), of_day.begin(), of_day.end());
        if (std::ranges::any_of(of_day, is_its_own)) return files;
      }
    }
  }
  return {};
}

}  // namespace

void read_codex(const Path& folder, const std::string& conversation, Tally& tally) {
  for (const Path& file : transcripts_since_start(folder, conversation)) {
    if (is_fresh_transcript(file, tally.window().from)) read_thread(file, conversation, tally);
  }
}

}  // namespace segue::usage
