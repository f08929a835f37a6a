#include "server/signal_record.h"

#include "protocol/views.h"

namespace segue::server {
namespace {

constexpr auto space = "signals";

}  // namespace

void record_signals(Journal& journal, const Session& session) {
  std::vector<std::string> seen;
  for (const agent::Signal signal : session.tracker().explain().seen) seen.emplace_back(name_of(signal));
  if (seen == recorded_signals(journal, session.info().agent)) return;
  journal.commit({.values = {{space, session.info().agent, protocol::to_json_text(seen)}}}, [] {});
}

std::vector<std::string> recorded_signals(Journal& journal, const std::string& agent) {
  return protocol::from_json_text<std::vector<std::string>>(journal.reader().value(space, agent).value_or("[]"));
}

}  // namespace segue::server
