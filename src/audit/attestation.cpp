#include "audit/attestation.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/json.h"
#include "store/chain.h"

namespace segue::audit {
namespace {

constexpr int format_version = 1;
constexpr int deepest_json = 32;

/// Throws for text that is not JSON, or is nested deeply enough to exhaust the stack when it is written again.
Json parse(std::string_view text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest_json) throw std::invalid_argument("too deep");
    return true;
  });
}

std::string line_of(const store::Row& row) {
  Json line{{"flow", row.flow}, {"seq", row.seq},          {"time", row.time}, {"stage", row.stage},
            {"kind", row.kind}, {"data", parse(row.data)}, {"hash", row.hash}};
  if (!row.text_hash.empty()) line["text_hash"] = row.text_hash;
  if (!row.words_hash.empty()) line["words_hash"] = row.words_hash;
  if (row.words) line["words"] = parse(*row.words);
  if (row.text && Json::parse(dump(*row.text)) == *row.text) {
    line["text"] = *row.text;
  } else if (row.text) {
    line["text_base64"] = to_base64(*row.text);
  }
  return dump(line);
}

std::string line_of(const store::Head& head) {
  return dump({{"attestation", format_version},
               {"flow", head.flow},
               {"seq", head.seq},
               {"hash", head.hash},
               {"key", head.key},
               {"signature", head.signature}});
}

store::Row row_of(const Json& line) {
  store::Row row{.flow = line.at("flow"),
                 .seq = line.at("seq"),
                 .time = line.at("time"),
                 .stage = line.at("stage"),
                 .kind = line.at("kind"),
                 .data = dump(line.at("data")),
                 .text_hash = line.value("text_hash", ""),
                 .words_hash = line.value("words_hash", ""),
                 .hash = line.at("hash")};
  if (line.contains("words")) row.words = share(dump(line.at("words")));
  if (line.contains("text")) row.text = share(line.at("text"));
  if (line.contains("text_base64")) row.text = share(from_base64(line.at("text_base64").get<std::string>()).value());
  return row;
}

/// A line must be exactly what would be written for it, or it could say more than the chain covers.
bool add_line(store::Chain& chain, std::string_view text) {
  try {
    const Json line = parse(text);
    if (!line.contains("attestation")) return line_of(chain.rows.emplace_back(row_of(line))) == text;
    chain.head = {line.at("flow"), line.at("seq"), line.at("hash"), line.at("key"), line.at("signature")};
    return line_of(*chain.head) == text;
  } catch (const std::exception&) {
    return false;
  }
}

std::string find_fault(const store::Chain& chain, std::string_view key) {
  if (const auto fault = store::find_fault(chain)) return *fault;
  if (!store::is_signed(*chain.head)) return "its attestation is not validly signed";
  if (from_base64(chain.head->key) == from_base64(key)) return "";
  return fmt::format("it is signed by another key, {}; if you trust that key, give it with --key", chain.head->key);
}

}  // namespace

std::string to_lines(const store::Chain& chain) {
  std::string lines;
  for (const store::Row& row : chain.rows) lines.append(line_of(row)).append("\n");
  return lines.append(line_of(*chain.head)).append("\n");
}

Verdict verify(const store::Chain& chain, std::string_view key) {
  Verdict verdict{.fault = find_fault(chain, key)};
  if (!verdict.fault.empty()) return verdict;
  return {.entries = chain.head->seq,
          .head = chain.head->hash,
          .key = chain.head->key,
          .forgotten = std::ranges::count(chain.rows, store::forgotten_kind, &store::Row::kind) > 0};
}

Verdict verify_lines(std::string_view lines, std::string_view key) {
  if (lines.ends_with('\n')) lines.remove_suffix(1);
  store::Chain chain;
  size_t number = 0;
  for (std::string_view line : split(lines, '\n')) {
    ++number;
    if (line.ends_with('\r')) line.remove_suffix(1);  // as git may check it out
    if (chain.head) return {.fault = fmt::format("line {} comes after the attestation", number)};
    if (!add_line(chain, line)) return {.fault = fmt::format("line {} is not as Segue writes it", number)};
  }
  return verify(chain, key);
}

std::string to_json_text(const Verdict& verdict) {
  if (!verdict.fault.empty()) return dump({{"ok", false}, {"fault", verdict.fault}});
  return dump({{"ok", true},
               {"entries", verdict.entries},
               {"head", verdict.head},
               {"key", verdict.key},
               {"forgotten", verdict.forgotten}});
}

}  // namespace segue::audit
