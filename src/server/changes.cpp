#include "server/changes.h"

#include <algorithm>

namespace segue::server {
namespace {

constexpr Duration pace{25};
constexpr size_t most_notices = 16;

void merge(protocol::Event& into, const protocol::Event& event) {
  for (const std::string& flow : event.flows) {
    if (std::ranges::count(into.flows, flow) == 0) into.flows.push_back(flow);
  }
  into.flow_list |= event.flow_list;
  into.terminals |= event.terminals;
  into.inbox |= event.inbox;
  into.library |= event.library;
  for (const std::string& notice : event.notices) {
    if (into.notices.size() < most_notices) into.notices.push_back(notice);
  }
}

}  // namespace

Changes::Changes(Loop& loop) : soon_(loop, [this] { flush(); }), pace_(loop, [this] { flush(); }) {}

void Changes::subscribe(const Call& call, bool shows_notices) {
  subscribers_.remove_if([](const Subscriber& subscriber) { return !subscriber.call.client(); });
  // The first line tells a subscriber that it will miss nothing from here on.
  subscribers_.push_back(
      {call, shows_notices, {{.flow_list = true, .terminals = true, .inbox = true, .library = true}}});
  soon_.request();
}

void Changes::publish(const protocol::Event& event) {
  for (Subscriber& subscriber : subscribers_) {
    merge(subscriber.pending ? *subscriber.pending : subscriber.pending.emplace(), event);
  }
  if (!subscribers_.empty() && !pace_.active()) soon_.request();
}

bool Changes::notice(const std::string& text) {
  publish({.notices = {text}});
  return std::ranges::any_of(subscribers_, [](const Subscriber& s) { return s.shows_notices && s.call.client(); });
}

void Changes::flush() {
  subscribers_.remove_if([](const Subscriber& subscriber) { return !subscriber.call.client(); });
  for (Subscriber& subscriber : subscribers_) {
    if (!subscriber.pending || subscriber.call.client()->queued() > 0) continue;
    subscriber.call.print(protocol::to_json_text(*std::exchange(subscriber.pending, std::nullopt)) + "\n");
    subscriber.call.resume_as(subscriber.call.request());
    pace_.start(pace);
  }
}

}  // namespace segue::server
