#include "store/reader.h"

#include "base/crypto.h"
#include "store/database.h"
#include "store/schema.h"

namespace segue::store {
namespace {

/// Null if the text is missing or is not what its hash names.
SharedText read_text(Database& database, const std::string& hash) {
  Query query = database.query("SELECT bytes FROM texts WHERE hash = ?", hash);
  if (!query.next()) return nullptr;
  SharedText text = share(query.text(0));
  return sha256_hex(*text) == hash ? text : nullptr;
}

}  // namespace

Reader::Reader(const Path& database) : database_(std::make_unique<Database>(database, Database::Access::read)) {}

Reader::~Reader() = default;

std::vector<Row> Reader::rows(int64_t flow) {
  std::vector<Row> rows;
  std::map<std::string, SharedText> texts;
  Query query = database_->query(
      "SELECT seq, time, stage, kind, data, hash, text_hash FROM journal WHERE flow = ? ORDER BY seq", flow);
  while (query.next()) {
    Row row{.flow = flow,
            .seq = query.number(0),
            .time = to_time(query.number(1)),
            .stage = query.text(2),
            .kind = query.text(3),
            .data = query.text(4),
            .hash = query.text(5)};
    std::optional<std::string> text_hash;
    if (!query.is_null(6)) {
      text_hash = query.text(6);
      SharedText& text = texts[*text_hash];
      if (!text) text = read_text(*database_, *text_hash);
      row.text = text;
    }
    const std::string_view previous = rows.empty() ? std::string_view() : rows.back().hash;
    if (row.hash != chain_hash(previous, row, text_hash) || (text_hash && !row.text)) {
      refuse_store(database_->path(), "is damaged (entry " + std::to_string(rows.size() + 1) + " of flow " +
                                          std::to_string(flow) + " is not what was written)");
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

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

}  // namespace segue::store
