// What many handlers take from a call.
#pragma once

#include <string>

#include "flow/keys.h"
#include "server/planning.h"
#include "server/services.h"
#include "server/text.h"

namespace segue::server {

/// The rest of a handler. It too may throw instead of answering.
using WithFlow = std::function<void(const FlowState&)>;

/// Throws UserError if the caller's folder has been deleted.
Path folder_of(const Call& call);
std::string project_of(const Call& call);
flow::Library library_of(const Services& services, const Call& call);
Surroundings surroundings_of(const Call& call);
engine::Author author_of(const Call& call);
inline Ink ink_of(const Call& call) { return Ink(call.request().colour); }

/// The flow that the `flow` argument names.
const FlowState& flow_of(Services& services, const Call& call);
size_t stage_of(const FlowState& flow, const Call& call);

/// Runs `job` off the loop and then `then` on it, and answers with what either throws.
void off_loop(Services& services, const Call& call, Task job, Task then);

/// Runs `then` once what the flow has recorded is on disk.
void once_recorded(Services& services, const Call& call, const std::string& flow, WithFlow then);

/// An order for the flow in `source`, with the call's params and surroundings.
FlowOrder order_of(const Call& call, const std::string& source);
void create_flow_for(Services& services, const Call& call, FlowOrder order, WithFlow then);

/// Gives the engine a person's input, unless this very request has already done so, and gives a flow that has no
/// environment the caller's. `then` runs once that is on disk.
void steer(Services& services, const Call& call, const FlowState& flow, const std::function<engine::Input()>& input,
           WithFlow then);

/// Sets each key of T that the call has an argument for.
template <class T>
void set_keys(T& target, const Call& call) {
  for (const flow::KeyInfo& key : flow::keys_of<T>()) {
    if (call.args().has(key.name)) flow::set_key(target, key.name, call.arg(key.name));
  }
}

}  // namespace segue::server
