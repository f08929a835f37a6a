// OpenCode: opencode.db, in SQLite, with a message for each reply and a child session for each subagent.
#include "store/database.h"
#include "store/schema.h"
#include "usage/formats.h"
#include "usage/record.h"

namespace segue::usage {
namespace {

constexpr const char* messages_sql = R"sql(
WITH RECURSIVE family(id) AS (VALUES (?) UNION SELECT session.id FROM session JOIN family ON parent_id = family.id)
SELECT id, session_id, time_created, data FROM message
WHERE session_id IN family AND time_created > ? AND time_created <= ? ORDER BY time_created, id
)sql";

constexpr const char* tool_calls_sql = "SELECT id FROM part WHERE message_id = ? AND data ->> 'type' = 'tool'";

Reply reply_of(const Record& message) {
  Reply reply{.model = message.text("providerID") + "/" + message.text("modelID"),
              .tokens = {.input = message.count("tokens.input"),
                         .output = message.count("tokens.output") + message.count("tokens.reasoning"),
                         .cache_read = message.count("tokens.cache.read"),
                         .cache_write = message.count("tokens.cache.write")}};
  // OpenCode writes 0 for a model whose price it does not know.
  if (const auto cost = message.decimal("cost"); cost > 0.0) reply.cost = cost;
  return reply;
}

void read_messages(store::Database& database, const std::string& conversation, Tally& tally) {
  const Window& window = tally.window();
  store::Query messages =
      database.query(messages_sql, conversation, store::to_number(window.from), store::to_number(window.to));
  while (messages.next()) {
    const std::string id = messages.text(0);
    const Record message(messages.text(3));
    Reply reply = reply_of(message);
    reply.time = store::to_time(messages.number(2));
    if (messages.text(1) == conversation) {
      tally.add_step(reply.time, message.has("time.completed") && message.text("finish") != "tool-calls");
    } else {
      reply.subagent = messages.text(1);
    }
    for (store::Query calls = database.query(tool_calls_sql, id); calls.next();) {
      tally.add_tool_call(calls.text(0), reply.time);
    }
    // It also writes 0 for tokens that the provider has not told.
    if (reply.tokens.total() > 0 || message.text("error.name") == "APIError") tally.add_reply(id, std::move(reply));
  }
}

}  // namespace

void read_opencode(const Path& folder, const std::string& conversation, Tally& tally) {
  const Path path = folder / "opencode.db";
  if (!std::filesystem::exists(path)) return;
  try {
    store::Database database(path, store::Database::Access::read);
    read_messages(database, conversation, tally);
  } catch (const UserError&) {
    throw UserError(path.string() + " is not in a form that this version of Segue can read");
  }
}

}  // namespace segue::usage
