#include "store/reader.h"

#include "store/chain.h"
#include "store/database.h"
#include "store/schema.h"

namespace segue::store {
namespace {

SharedText read_text(Database& database, int64_t flow, const std::string& hash) {
  Query query = database.query("SELECT bytes FROM texts WHERE flow = ? AND hash = ?", flow, hash);
  return query.next() ? share(query.text(0)) : nullptr;
}

}  // namespace

Reader::Reader(const Path& database) : database_(std::make_unique<Database>(database, Database::Access::read)) {}

Reader::~Reader() = default;

std::vector<Row> Reader::rows(int64_t flow) {
  Chain found = chain(flow);
  if (found.rows.empty() && !found.head) return {};
  if (const auto fault = find_fault(found)) {
    refuse_store(database_->path(), "is damaged (in flow " + std::to_string(flow) + ", " + *fault + ")");
  }
  return std::move(found.rows);
}

Chain Reader::chain(int64_t flow) {
  // An open query keeps the read transaction open, so the head and the rows are of one moment.
  Query moment = database_->query("SELECT 1 FROM sqlite_schema");
  moment.next();

  std::map<std::string, SharedText> texts{{"", nullptr}};
  const auto text = [&](const std::string& hash) {
    const auto [found, added] = texts.try_emplace(hash);
    if (added) found->second = read_text(*database_, flow, hash);
    return found->second;
  };
  Chain chain{.head = read_head(*database_, flow)};
  Query query = database_->query(
      "SELECT seq, time, stage, kind, data, text_hash, words_hash, hash FROM journal WHERE flow = ? ORDER BY seq",
      flow);
  while (query.next()) {
    chain.rows.push_back({.flow = flow,
                          .seq = query.number(0),
                          .time = to_time(query.number(1)),
                          .stage = query.text(2),
                          .kind = query.text(3),
                          .data = query.text(4),
                          .text = text(query.text(5)),
                          .words = text(query.text(6)),
                          .text_hash = query.text(5),
                          .words_hash = query.text(6),
                          .hash = query.text(7)});
  }
  return chain;
}

bool Reader::holds_texts(int64_t flow) { return database_->query("SELECT 1 FROM texts WHERE flow = ?", flow).next(); }

std::vector<Summary> Reader::summaries() {
  std::vector<Summary> summaries;
  Query query = database_->query(
      "SELECT number, name, project, state, archived, created, updated, stages_total, stages_done FROM flows "
      "ORDER BY number");
  while (query.next()) {
    summaries.push_back({.number = query.number(0),
                         .name = query.text(1),
                         .project = query.text(2),
                         .state = query.text(3),
                         .archived = query.number(4) != 0,
                         .created = to_time(query.number(5)),
                         .updated = to_time(query.number(6)),
                         .stages_total = query.number(7),
                         .stages_done = query.number(8)});
  }
  return summaries;
}

std::optional<std::string> Reader::value(std::string_view space, std::string_view key) {
  Query query = database_->query("SELECT value FROM key_values WHERE space = ? AND key = ?", space, key);
  if (!query.next()) return std::nullopt;
  return query.text(0);
}

std::map<std::string, std::string> Reader::values(std::string_view space) {
  std::map<std::string, std::string> values;
  Query query = database_->query("SELECT key, value FROM key_values WHERE space = ?", space);
  while (query.next()) values.emplace(query.text(0), query.text(1));
  return values;
}

std::vector<std::string> Reader::last_values(std::string_view space, int64_t count) {
  std::vector<std::string> values;
  Query query =
      database_->query("SELECT value FROM key_values WHERE space = ? ORDER BY key DESC LIMIT ?", space, count);
  while (query.next()) values.push_back(query.text(0));
  return values;
}

}  // namespace segue::store
