#include "server/sources.h"

#include <vector>

namespace segue::server {

void release_sources(Services& services) {
  for (const FlowState* flow : services.flows.loaded()) {
    if (!flow->started || flow->ended) continue;
    for (const size_t i : std::vector(flow->sourced)) {
      if (flow->stages[i].source_done) continue;
      guarded([&] {
        const flow::Source& source = *flow->stage(i).waits_for;
        const std::string root = services.projects.at(source.project, flow->folder).folder;
        const auto id = services.flows.resolve(source.flow, root, /*anywhere=*/false);
        if (!id) return;
        const FlowState& other = services.flows.at(*id);
        const auto stage = other.find(source.stage);
        if (stage && other.stages[*stage].is(engine::State::done))
          services.flows.tell(flow->id, engine::input::SourceDone{flow->stage(i).id});
      });
    }
  }
}

}  // namespace segue::server
