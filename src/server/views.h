// The views that clients read, made from flows and terminals.
#pragma once

#include <optional>
#include <vector>

#include "flow/keys.h"
#include "server/services.h"

namespace segue::server {

/// The keys of T that are given, as text.
template <class T>
protocol::Keys keys_in(const T& source, const std::string& prefix = "") {
  protocol::Keys keys;
  for (const flow::KeyInfo& key : flow::keys_of<T>()) {
    if (std::string text = flow::get_key(source, key.name); !text.empty()) keys[prefix + key.name] = std::move(text);
  }
  return keys;
}

/// With `since`, only the stages that may have changed after that revision, and with their outputs cut short.
protocol::FlowView flow_view(const Services& services, const FlowState& flow,
                             std::optional<uint64_t> since = std::nullopt);
protocol::StageDetail stage_detail(const FlowState& flow, size_t stage);
/// Of one stage, or of all if `stage` is empty.
std::vector<protocol::LogLine> log_view(const FlowState& flow, const std::string& stage);
protocol::TerminalView terminal_view(Services& services, const Session& session);
std::vector<protocol::InboxItem> inbox_view(Services& services);

}  // namespace segue::server
