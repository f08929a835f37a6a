// Running and steering flows.
#include <fmt/core.h>

#include "engine/standing.h"
#include "server/followers.h"
#include "server/handlers/common.h"
#include "server/handlers/handlers.h"
#include "server/views.h"

namespace segue::server {
namespace {

namespace input = engine::input;
using engine::Verdict;

void run(Services& services, const Call& call) {
  if (call.arg("file").empty()) throw UserError("name a flow file or a routine to run");
  FlowOrder order = order_of(call, call.arg("file"));
  order.start = true;
  create_flow_for(services, call, std::move(order), [&services, call](const FlowState& flow) {
    if (call.args().has("detach")) {
      return call.answer(flow_view(services, flow), [](const protocol::FlowView& view) { return view.id + "\n"; });
    }
    if (!call.request().json) {
      const protocol::FlowView view = flow_view(services, flow);
      call.print(flow_heading(view, ink_of(call)) + warnings_text(view, ink_of(call)));
    }
    services.followers.add(call, flow, 0);
  });
}

void wait(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  services.followers.add(call, flow, call.args().number("since").value_or(services.flows.committed(flow.id)));
}

void steer_flow(Services& services, const Call& call, const engine::Input& asked, std::string_view outcome) {
  steer(
      services, call, flow_of(services, call), [&] { return asked; },
      [call, outcome](const FlowState& flow) {
        call.print(fmt::format("{} {}\n", flow.id, outcome));
        call.finish();
      });
}

/// Answers once the stage's files and processes have caught up with the verdict.
template <Verdict verdict>
void steer_stage(Services& services, const Call& call) {
  const auto asked = [&] {
    return input::Steer{call.arg("stage"), verdict, call.arg("message"), call.args().has("fresh")};
  };
  const auto answer = [call](const FlowState& flow) {
    const auto stage = flow.find(call.arg("stage"));
    const engine::StageRun* run = stage ? &flow.stages[*stage] : nullptr;
    if (run && (run->stopping || (run->chore && run->phase == engine::Phase::settling))) return false;
    if (run && verdict == Verdict::approve && run->round.outdated && !run->round.accepted &&
        run->phase != engine::Phase::finished) {
      call.finish(
          {ExitCode::needs_person,
           "the files have changed since this stage asked, so it is checked and asked again; `segue diff` shows them"});
    } else if (run) {
      const std::string_view state = run->result.skipped ? "skipped" : label(engine::standing(flow, *stage).state);
      call.print(fmt::format("{} {}: {}\n", flow.id, call.arg("stage"), state));
    }
    call.finish();
    return true;
  };
  steer(services, call, flow_of(services, call), asked,
        [&services, answer](const FlowState& flow) { services.followers.until(flow, answer); });
}

void cancel(Services& services, const Call& call) {
  if (call.args().has("stage")) return steer_stage<Verdict::cancel>(services, call);
  const auto answer = [call](const FlowState& flow) {
    if (!flow.ended) return false;
    call.print(flow.id + " cancelled\n");
    call.finish();
    return true;
  };
  steer(
      services, call, flow_of(services, call), [] { return input::Cancel{}; },
      [&services, answer](const FlowState& flow) { services.followers.until(flow, answer); });
}

void replay(Services& services, const Call& call) {
  const protocol::Args& args = call.args();
  if (args.has("stage") + args.has("failed") + args.has("stale") != 1)
    throw UserError("name one stage, or give --failed or --stale");
  if (args.has("instruction") && !args.has("stage")) throw UserError("a new instruction is for one stage; name it");
  const auto which = args.has("failed")  ? input::Replayed::failed
                     : args.has("stale") ? input::Replayed::stale
                                         : input::Replayed::named;
  steer_flow(services, call, input::Replay{which, call.arg("stage"), call.arg("instruction"), args.has("rewind")},
             "replays");
}

}  // namespace

Handlers running_handlers() {
  return {
      {"run", run},
      {"wait", wait},
      {"pause",
       [](Services& s, const Call& c) { steer_flow(s, c, input::Pause{}, "paused: nothing new is delivered"); }},
      {"resume", [](Services& s, const Call& c) { steer_flow(s, c, input::Resume{}, "resumed"); }},
      {"cancel", cancel},
      {"approve", steer_stage<Verdict::approve>},
      {"return", steer_stage<Verdict::send_back>},
      {"reject", steer_stage<Verdict::reject>},
      {"stage done", steer_stage<Verdict::done>},
      {"stage skip", steer_stage<Verdict::skip>},
      {"stage redo", steer_stage<Verdict::redo>},
      {"replay", replay},
  };
}

}  // namespace segue::server
