// The server: it owns its parts, and routes the keeper's events and the clients' requests to them.
#pragma once

#include <memory>
#include <optional>

#include "server/conductor.h"
#include "server/followers.h"
#include "server/forgetting.h"
#include "server/handlers/handlers.h"
#include "server/pane_feed.h"
#include "server/terminal_waits.h"

namespace segue::server {

class Server {
 public:
  Server(const Home& home, Loop& loop, keeper::Link& link, keeper::Inheritance inheritance, Journal& journal);

 private:
  void adopt(std::vector<keeper::Child> children);
  void on_keeper();
  void on_frame(Client& client, const protocol::Frame& frame);
  void dispatch(const Call& call, uint16_t version);
  void depart(Departure departure, const Call& call);

  keeper::Memory memory_;
  Reaper reaper_;
  Arrivals arrivals_;
  Host host_;
  SurroundingsStore surroundings_{memory_};
  SeenRequests seen_{memory_};
  Sessions sessions_{host_};
  Jobs jobs_{host_};
  Changes changes_{host_.loop};
  TerminalWaits terminal_waits_{host_.loop};
  Projects projects_;
  Flows flows_;
  Services services_;
  Followers followers_{services_};
  Conductor conductor_{services_};
  Retention retention_{services_};
  Handlers handlers_;
  PaneFeeds panes_{host_.loop, sessions_};
  Clients clients_;
  Poll keeper_poll_{host_.loop, host_.link.fd(), [this](Poll::Ready) { on_keeper(); }};
};

}  // namespace segue::server
