#include "server/followers.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/narration.h"
#include "engine/standing.h"
#include "server/text.h"
#include "server/views.h"

namespace segue::server {
namespace {

constexpr size_t widest_id = 20;

ExitCode exit_code(const FlowState& flow) {
  if (!flow.ended) return ExitCode::needs_person;
  return flow.ended == engine::State::done ? ExitCode::done : ExitCode::failed;
}

std::string progress_line(const FlowState& flow, const engine::Entry& entry, size_t id_width, const Ink& ink) {
  const engine::Narration told = engine::narrate(flow, entry);
  if (!told.headline) return "";
  std::string took;
  if (const auto stage = flow.find(entry.stage); stage && std::holds_alternative<engine::fact::Finished>(entry.fact)) {
    if (const auto started = flow.stages[*stage].started)
      took = fmt::format(" ({})", rough_duration(entry.time - *started));
  }
  return fmt::format("{} {} {}  {}{}\n", ink.dim(clock_time(entry.time)), ink.mark(*told.headline),
                     ink.bold(padded(entry.stage, id_width)), summary_line(told.text, 300), ink.dim(took));
}

void resume_from(const Call& call, const std::string& flow, size_t told) {
  call.resume_as({.command = "wait",
                  .args = {{"flow", flow}, {"since", std::to_string(told)}},
                  .json = call.request().json,
                  .colour = call.request().colour});
}

}  // namespace

void Followers::add(const Call& call, const FlowState& flow, size_t since) {
  Follower follower{call, flow.id, since};
  for (const flow::Stage& stage : flow.plan->flow.stages) {
    follower.id_width = std::min(std::max(follower.id_width, width_of(stage.id)), widest_id);
  }
  if (const auto& failure = services_.journal.failure(); failure && !flow.ended)
    return call.finish({ExitCode::needs_person, *failure});
  resume_from(call, flow.id, since);
  if (!update(follower, flow)) followers_.push_back(std::move(follower));
}

void Followers::until(const FlowState& flow, std::function<bool(const FlowState&)> test) {
  if (!test(flow)) tests_.emplace(flow.id, std::move(test));
}

void Followers::on_committed(const FlowState& flow) {
  std::erase_if(tests_, [&](const auto& test) { return test.first == flow.id && test.second(flow); });
  followers_.remove_if(
      [&](Follower& each) { return !each.call.client() || (each.flow == flow.id && update(each, flow)); });
}

void Followers::dismiss(const protocol::Done& done) {
  for (const Follower& follower : std::exchange(followers_, {})) follower.call.finish(done);
}

bool Followers::update(Follower& follower, const FlowState& flow) {
  const Call& call = follower.call;
  const Ink ink(call.request().colour);
  const size_t committed = services_.flows.committed(flow.id);
  std::string lines;
  for (; follower.told < committed; ++follower.told) {
    if (!call.request().json) lines += progress_line(flow, flow.journal[follower.told], follower.id_width, ink);
  }
  if (!lines.empty()) {
    call.print(lines);
    resume_from(call, flow.id, follower.told);
  }
  if (committed < flow.journal.size() || engine::is_moving(flow)) return false;
  call.show(flow_view(services_, flow), [&](const protocol::FlowView& view) { return outcome_text(view, ink); });
  call.finish({.code = exit_code(flow)});
  return true;
}

}  // namespace segue::server
