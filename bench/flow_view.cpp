// The Flow view's cost for one frame, at 200x50: from the server's answer or a key to the bytes for the terminal.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "screen/renderer.h"
#include "tui/actions/moving.h"
#include "tui/views/scene.h"

namespace segue::tui {
namespace {

/// Half done, with every fourth wave three stages wide.
std::string flow_json(size_t count) {
  protocol::FlowView flow{{.id = "f1", .name = "Large", .state = State::running, .stages_total = count}};
  for (size_t i = 0; i < count; ++i) {
    const size_t wave = i / 6 * 4 + std::min<size_t>(i % 6, 3);
    const bool done = i < count / 2;
    flow.stages.push_back({.id = fmt::format("stage-{}", i),
                           .position = i + 1,
                           .state = done ? State::done : State::planned,
                           .reason = done ? "" : fmt::format("waits for stage-{}", i - 1),
                           .output = std::string(done ? 240 : 0, 'x'),
                           .agent = "claude",
                           .summary = fmt::format("Move module {} to the new interface, and keep its tests passing", i),
                           .after = {fmt::format("stage-{}", i - 1)},
                           .wave = wave,
                           .starts = fmt::format("after stage-{}", i - 1),
                           .done_when = "claude's turn ends, npm test passes",
                           .latest = done ? "done: `npm test` passed" : "",
                           .latest_at = done ? std::optional(now()) : std::nullopt});
  }
  return protocol::to_json_text(flow);
}

struct Screen {
  Model model{.flow_id = "f1"};
  Geometry geometry;
  Targets targets;
  screen::Renderer renderer{{.columns = 200, .rows = 50}, {}};

  void open(const std::string& json) { model.merge(protocol::from_json_text<protocol::FlowView>(json)); }

  std::string paint() {
    renderer.frame().clear();
    draw_screen({model, now(), geometry}, {}, {}, renderer.frame(), targets);
    return renderer.render();
  }
};

void open_flow(benchmark::State& state) {
  const std::string json = flow_json(static_cast<size_t>(state.range(0)));
  for ([[maybe_unused]] auto iteration : state) {
    Screen screen;
    screen.open(json);
    benchmark::DoNotOptimize(screen.paint());
  }
}

void scroll_flow(benchmark::State& state) {
  Screen screen;
  screen.open(flow_json(static_cast<size_t>(state.range(0))));
  screen.paint();
  for ([[maybe_unused]] auto iteration : state) {
    const size_t before = screen.model.stage_index();
    move_selection(screen.model, screen.geometry, 1, 0);
    if (screen.model.stage_index() == before) screen.model.select_stage(0);
    benchmark::DoNotOptimize(screen.paint());
  }
}

BENCHMARK(open_flow)->Arg(100)->Arg(1000)->Unit(benchmark::kMillisecond);
BENCHMARK(scroll_flow)->Arg(100)->Arg(1000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace segue::tui

BENCHMARK_MAIN();
