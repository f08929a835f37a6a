#include "tui/feed.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "flow/keys.h"
#include "keeper/processes.h"
#include "tui/views/detail.h"

namespace segue::tui {

namespace {

using protocol::from_json_text;
using protocol::TerminalView;

/// The person's own, such as the prefix, hold in every project.
void forget_project_settings(Model& model) {
  for (const flow::KeyInfo& key : flow::keys_of<flow::Settings>()) {
    if (!key.user_only) model.settings.erase(key.name);
  }
}

/// Leaves out the terminal that this program runs in, which cannot show itself.
void take_terminals(Model& model, std::string_view json) {
  static const std::vector<pid_t> above = keeper::ancestors_of(::getpid());
  model.all_terminals = from_json_text<std::vector<TerminalView>>(json);
  std::erase_if(model.all_terminals, [](const TerminalView& terminal) {
    return terminal.state != "exited" && (terminal.pid == ::getpid() || std::ranges::count(above, terminal.pid) > 0);
  });
}

template <class View>
void merge(Model& model, std::string_view json) {
  model.merge(from_json_text<View>(json));
}

}  // namespace

protocol::Request request_in(const Model& model, std::string command, protocol::Args args) {
  protocol::Request request = protocol::Request::make(std::move(command), std::move(args));
  request.json = true;
  if (!model.project.empty()) request.folder = model.project;
  return request;
}

template <class View>
Feed::Source Feed::source(Topic topic, View Model::* member, std::function<Query(const Model&)> query) {
  Source source{.topic = topic, .query = std::move(query)};
  source.take = [member](Model& model, std::string_view json) { model.*member = from_json_text<View>(json); };
  source.forget = [member](Model& model) { model.*member = {}; };
  return source;
}

Feed::Feed(screen::Loop& loop, Model& model, Listener listener)
    : loop_(loop), model_(model), listener_(std::move(listener)) {
  add_listings();
  add_details();
  events_ = loop_.call(
      request_in(model_, "events", {{"attached", ""}}),
      [](const screen::Reply& reply) { throw screen::ServerGone("the server has stopped. " + reply.done.message); },
      [this](std::string_view line) { hear(line); });
  loop_.on_reconnect = [this] {
    invalidate();
    settle();
  };
}

void Feed::add_listings() {
  const auto always = [](const char* command) { return [command](const Model&) { return Query{command}; }; };
  sources_.push_back(source(Topic::library, &Model::settings, always("config list")));
  sources_.back().forget = forget_project_settings;
  sources_.push_back({Topic::library, always("project list"), merge<std::vector<protocol::ProjectView>>});
  sources_.push_back(source(Topic::library, &Model::routines, always("routine list")));
  sources_.push_back(source(Topic::library, &Model::roles, always("role list")));
  sources_.push_back(source(Topic::library, &Model::rules, always("rule list")));
  sources_.push_back(source(Topic::library, &Model::agents, always("agent list")));
  sources_.push_back(source(Topic::flow_list, &Model::flows, always("status")));
  sources_.push_back({Topic::terminals, always("term list"), take_terminals});
  sources_.push_back({Topic::inbox, always("inbox"), merge<std::vector<protocol::InboxItem>>});
  sources_.push_back(
      {Topic::flow,
       [](const Model& model) { return model.flow_id.empty() ? Query{} : Query{"status", {{"flow", model.flow_id}}}; },
       merge<protocol::FlowView>});
}

void Feed::add_details() {
  const auto of_stage = [](const char* command) {
    return [command](const Model& model) {
      const Subject subject = model.subject();
      if (subject.stage.empty() || model.shows_terminals()) return Query{};
      return Query{command, {{"flow", subject.flow}, {"stage", subject.stage}}};
    };
  };
  sources_.push_back(source(Topic::detail, &Model::stage_detail, of_stage("stage show")));
  sources_.push_back(source(Topic::detail, &Model::stage_log, of_stage("log")));
  const auto diff = [](const Model& model) {
    const Subject subject = model.subject();
    if (subject.need != Need::approval || model.shows_terminals()) return Query{};
    return Query{"diff", {{"flow", subject.flow}}};
  };
  sources_.push_back({Topic::detail, diff,
                      [](Model& model, std::string_view json) { model.diff = from_json_text<std::string>(json); },
                      [](Model& model) { model.diff.reset(); }});
  sources_.push_back(source(Topic::detail, &Model::routine_text, [](const Model& model) {
    if (model.view != View::library || model.shelf != Shelf::routines || model.routines.empty()) return Query{};
    return Query{"routine show", {{"name", model.routines[model.row].name}}};
  }));
  sources_.push_back(source(Topic::detail, &Model::screen, [](const Model& model) {
    const Subject subject = model.subject();
    if (subject.need != Need::terminal || subject.terminal.empty() || model.shows_terminals()) return Query{};
    return Query{"term read", {{"id", subject.terminal}}};
  }));
  sources_.back().take = [](Model& model, std::string_view text) { model.screen = text; };
}

void Feed::settle() {
  model_.reconcile();
  for (Source& source : sources_) {
    Query query = source.query(model_);
    std::string about = model_.project + '\n' + query.command;
    for (const auto& [name, value] : query.args.pairs()) about += '\n' + value;
    if (std::exchange(source.asked, about) != about) {
      source.ticket = {};
      source.busy = false;
      source.stale = true;
      model_.failures.erase(query.command);
      if (source.topic == Topic::detail) source.forget(model_);
    }
    if (source.stale && !source.busy && !query.command.empty()) read(source, std::move(query));
  }

  const Subject subject = model_.subject();
  const std::string selected = fmt::format("{} {} {} {} {}", static_cast<int>(model_.view), name_of(model_.shelf),
                                           model_.row, subject.flow, subject.stage);
  const bool same = std::exchange(detail_of_, selected) == selected;
  if (!std::exchange(detail_stale_, false) && same) return;
  Document detail = compose_detail(model_);
  if (same) detail.keep_place_of(model_.detail);
  model_.detail = std::move(detail);
}

void Feed::read(Source& source, Query query) {
  if (source.topic == Topic::flow) query.args.add("since", std::to_string(model_.flow.revision));
  source.stale = false;
  source.busy = true;
  const auto on_reply = [this, &source, command = query.command](const screen::Reply& reply) {
    source.busy = false;
    if (reply.ok()) {
      model_.failures.erase(command);
      source.take(model_, reply.output);
    } else {
      fail(source, command, reply.done.message);
    }
    detail_stale_ = true;
    settle();
    listener_.settled();
  };
  source.ticket = loop_.call(request_in(model_, std::move(query.command), std::move(query.args)), on_reply);
}

void Feed::fail(Source& source, const std::string& command, const std::string& message) {
  if (source.forget) source.forget(model_);
  const bool is_news = std::exchange(model_.failures[command], message) != message;
  if (is_news && source.topic != Topic::detail) listener_.trouble(message);  // What was selected may just have gone.
}

void Feed::hear(std::string_view line) {
  const auto event = from_json_text<protocol::Event>(line);
  if (event.library) invalidate(Topic::library);
  if (event.flow_list) invalidate(Topic::flow_list);
  if (event.terminals) invalidate(Topic::terminals);
  if (event.inbox) invalidate(Topic::inbox);
  if (std::ranges::count(event.flows, model_.flow_id) > 0) invalidate(Topic::flow);
  if (event.inbox || event.library || std::ranges::count(event.flows, model_.subject().flow) > 0)
    invalidate(Topic::detail);
  for (const std::string& notice : event.notices) listener_.notice(notice);
  settle();
}

void Feed::invalidate(Topic topic) {
  for (Source& source : sources_) source.stale |= source.topic == topic;
}

void Feed::invalidate() {
  for (Source& source : sources_) source.stale = true;
}

bool Feed::busy() const {
  return std::ranges::any_of(sources_,
                             [](const Source& source) { return source.busy && source.topic != Topic::detail; });
}

}  // namespace segue::tui
