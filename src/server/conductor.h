// Keeps flows and terminals in step: it tells the engine what terminals do, takes up the last server's work, and sees
// to what follows from a commit.
#pragma once

#include <string>

#include "server/services.h"

namespace segue::server {

class Conductor : public SessionObserver {
 public:
  explicit Conductor(Services& services) : services_(services) {}

  /// Once the keeper's children have been adopted.
  void take_over();
  void on_loaded(const FlowState& flow);
  void on_committed(const FlowState& flow, size_t from, size_t to);

 private:
  void on_progress(Session& session) override;
  void on_change(Session& session) override;
  void on_exit(Session& session) override;
  void on_close(Session& session) override;

  void resume(const FlowState& flow);

  Services& services_;
};

}  // namespace segue::server
