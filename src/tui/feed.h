// Keeps a model's views in step with the server. What to read follows from where the person is; when to read it again
// follows from the server's events.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "screen/loop.h"
#include "tui/model.h"

namespace segue::tui {

/// A request for JSON, made from the project's folder.
protocol::Request request_in(const Model& model, std::string command, protocol::Args args = {});

class Feed {
 public:
  struct Listener {
    std::function<void()> settled;  // after each answer
    std::function<void(const std::string&)> notice;
    std::function<void(const std::string&)> trouble;  // once for each new failure to read a listing
  };

  Feed(screen::Loop& loop, Model& model, Listener listener);

  /// Asks for whatever the model now lacks.
  void settle();
  /// Everything is to be read again at the next settle().
  void invalidate();
  /// Whether something that keys act on is being read.
  bool busy() const;

 private:
  enum class Topic { library, flow_list, flow, terminals, inbox, detail };
  struct Query {
    std::string command;  // empty if there is nothing to read
    protocol::Args args;
  };
  struct Source {
    Topic topic;
    std::function<Query(const Model&)> query;
    std::function<void(Model&, std::string_view)> take;
    std::function<void(Model&)> forget;  // when reading fails, and for a detail when the selection moves
    std::string asked;                   // what the last query was about
    bool stale = true;
    bool busy = false;
    screen::Ticket ticket;
  };

  template <class View>
  static Source source(Topic topic, View Model::* member, std::function<Query(const Model&)> query);
  void add_listings();
  void add_details();
  void read(Source& source, Query query);
  void fail(Source& source, const std::string& command, const std::string& message);
  void hear(std::string_view line);
  void invalidate(Topic topic);

  screen::Loop& loop_;
  Model& model_;
  Listener listener_;
  std::vector<Source> sources_;
  std::string detail_of_;
  bool detail_stale_ = true;
  screen::Ticket events_;
};

}  // namespace segue::tui
