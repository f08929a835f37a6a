// Every flow. It gives the engine its inputs, has the entries committed, and only then hands on the actions. Flows
// that have ended are read from the store when they are asked for.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "protocol/views.h"
#include "server/journal.h"

namespace segue::server {

using engine::FlowState;

class Flows {
 public:
  struct Hooks {
    /// Just after a flow has been read from the store.
    std::function<void(const FlowState&)> on_loaded;
    std::function<void(const FlowState&, const engine::Action&)> perform;
    /// The entries [from, to) of its journal are on disk.
    std::function<void(const FlowState&, size_t from, size_t to)> on_committed;
  };

  Flows(Loop& loop, Journal& journal, Hooks hooks);

  /// A flow with an id and no journal, for input::Create.
  const FlowState& add();
  /// The reference lasts until the loop next turns. Throws UserError if the flow is unknown or its journal is damaged.
  const FlowState& at(const std::string& id);
  /// The id of the flow with this id, or else the latest with this name: in `project` first, then, if `anywhere`, in
  /// any.
  std::optional<std::string> resolve(const std::string& name, const std::string& project, bool anywhere = true) const;

  /// Throws what engine::step throws.
  void tell(const std::string& id, const engine::Input& input, const engine::Author& author = {});
  /// Runs `then` once all that the flow has recorded is on disk, and its actions have begun.
  void when_committed(const std::string& id, Task then, std::function<void(const std::string&)> stalled = nullptr);
  size_t committed(const std::string& id) const;
  /// Has the store delete an ended flow's texts, and then runs `then`. The flow can never run again.
  void forget(const std::string& id, const engine::Author& author, Task then);
  /// Hands the store all that it has not had yet.
  void flush();

  /// The latest first.
  std::vector<protocol::FlowSummary> summaries() const;
  protocol::FlowSummary summary(const std::string& id) const;
  /// Those in memory, which include all that are running.
  std::vector<const FlowState*> loaded() const;
  struct Effect {
    std::string flow;
    std::string stage;
  };
  /// Where the request with this token has taken effect, if it has.
  const Effect* effect_of(const std::string& token) const;

 private:
  struct Live;

  Live& live(const std::string& id);
  Live& keep(FlowState state);
  store::Batch take_batch(Live& flow);
  void submit(Live& flow, std::vector<engine::Action> actions);
  void evict();

  Loop& loop_;
  Journal& journal_;
  Hooks hooks_;
  std::map<int64_t, store::Summary> summaries_;
  int64_t last_number_ = 0;
  std::map<int64_t, std::shared_ptr<Live>> live_;
  std::map<std::string, Effect> effects_;  // by token
  uint64_t uses_ = 0;
  Timer lazy_;
  Deferred evictor_;
};

}  // namespace segue::server
