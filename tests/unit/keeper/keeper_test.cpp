#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/error.h"
#include "base/subprocess.h"
#include "fixture.h"
#include "keeper/connect.h"
#include "keeper/messages.h"
#include "keeper/processes.h"

namespace segue::keeper {
namespace {

mode_t mode_of(const Path& path) {
  struct stat status{};
  ::stat(path.c_str(), &status);
  return status.st_mode & 0777;
}

TEST_F(KeeperTest, NobodyListensAtFirst) { EXPECT_FALSE(connect(home)); }

TEST_F(KeeperTest, ItIsPrivateAndKeepsNothingOfItsCaller) {
  std::filesystem::create_directories(home.state);
  ::chmod(home.state.c_str(), 0755);
  ::setenv("API_KEY", "secret", 1);
  Pipe pipe = make_pipe();
  Fd inheritable(::dup(pipe.write.get()));
  start();
  EXPECT_EQ(mode_of(home.state), 0700);
  EXPECT_EQ(mode_of(home.socket()), 0600);
  const Path process = "/proc/" + std::to_string(server);
  EXPECT_EQ(read_file(process / "environ", 1 << 20).find("secret"), std::string::npos);
  EXPECT_EQ(std::filesystem::read_symlink(process / "cwd"), "/");
  EXPECT_NE(::getsid(inherited.keeper), ::getsid(0));
  pipe.write.reset();
  inheritable.reset();
  EXPECT_EQ(read_until(pipe.read), "");
}

TEST_F(KeeperTest, AnotherUsersFolderIsRefused) {
  std::filesystem::create_directories(home.state);
  if (::chown(home.state.c_str(), ::geteuid() + 1, 0) < 0) GTEST_SKIP() << "only root can give a folder away";
  EXPECT_THROW(connect_or_start(home), UserError);
  EXPECT_TRUE(std::filesystem::is_empty(home.state));
}

TEST_F(KeeperTest, RacingCommandsGetOneKeeper) {
  std::vector<Fd> clients(8);
  {
    std::vector<std::jthread> racers;
    racers.reserve(clients.size());
    for (Fd& client : clients) racers.emplace_back([&] { client = connect_or_start(home); });
  }
  adopt();
  for (const Fd& client : clients) ASSERT_TRUE(write_all(client.get(), "x"));
  std::string heard;
  while (const Fd accepted{::accept4(inherited.listener.get(), nullptr, nullptr, SOCK_NONBLOCK)}) {
    heard += read_until(accepted, "x");
  }
  EXPECT_EQ(heard, "xxxxxxxx");
}

TEST_F(KeeperTest, AClientWaitsInTheQueueWhileNoServerRuns) {
  const Fd client = connect_or_start(home);
  ASSERT_TRUE(write_all(client.get(), "hook"));
  adopt();
  const std::string instance = inherited.instance;
  for (int kills = 0; kills < 20; ++kills) replace_server();
  EXPECT_EQ(inherited.instance, instance);
  const Fd accepted(::accept(inherited.listener.get(), nullptr, nullptr));
  EXPECT_EQ(read_until(accepted, "hook"), "hook");
  EXPECT_EQ(peer_of(accepted.get()).pid, ::getpid());
}

TEST_F(KeeperTest, StopLeavesNothing) {
  start();
  write_scratch_file(home.scratch() / "script", "text");
  const Child child = link->spawn(shell("a", "trap '' HUP TERM; (setsid sleep 1000 & echo $!); sleep 1000"));
  const pid_t orphan = std::stoi(read_until(child.master, "\n"));
  link->stop();
  EXPECT_TRUE(ancestors_of(child.pid).empty());
  EXPECT_TRUE(ancestors_of(orphan).empty());
  EXPECT_FALSE(std::filesystem::exists(home.socket()));
  EXPECT_TRUE(std::filesystem::is_empty(home.scratch()));
  exit_server(0);
  await_end(inherited.keeper);
}

TEST_F(KeeperTest, AStartDuringAStopWaitsForIt) {
  start();
  const std::string instance = inherited.instance;
  link->stop();
  std::jthread starter([this] { EXPECT_TRUE(connect_or_start(home)); });
  exit_server(0);
  adopt();
  EXPECT_NE(inherited.instance, instance);
}

TEST_F(KeeperTest, TheServerSeesItsKeeperDieAndTheNextStartWorks) {
  start();
  ::kill(inherited.keeper, SIGKILL);
  await_end(inherited.keeper);
  EXPECT_FALSE(link->receive());
  exit_server(0);
  start();
  EXPECT_TRUE(inherited.children.empty());
}

TEST_F(KeeperTest, ACrashLoopIsGivenUpOnAndSparesTheChildren) {
  start();
  const pid_t child = link->spawn(shell("a", "exec sleep 1000")).pid;
  const Fd client = connect(home);
  for (int crashes = 1; crashes < 5; ++crashes) {
    exit_server(1);
    adopt();
  }
  exit_server(1);
  EXPECT_EQ(read_until(client), "");
  EXPECT_NE(read_file(home.server_log(), 4096).find("the server ended with status 1"), std::string::npos);

  // The keeper turns away all that wait, and this one may come just in time to be among them.
  std::jthread caller([this](const std::stop_token& token) {
    while (!token.stop_requested()) read_until(connect(home), "!");
  });
  adopt();
  caller.request_stop();
  EXPECT_EQ(inherited.children.at(0).pid, child);
  EXPECT_FALSE(inherited.children.at(0).exit);
  stop();
}

TEST_F(KeeperTest, WithNoChildrenItLeavesWhenNoServerStarts) {
  control_listener.reset();
  EXPECT_EQ(read_until(connect_or_start(home)), "");
  EXPECT_FALSE(connect(home));
}

TEST_F(KeeperTest, FiveHundredTerminalsFitTheUsualLimitAndChildrenGetTheirOwn) {
  ASSERT_TRUE(run_subprocess({.program = "/bin/sh",
                              .arguments = {"-c", R"(ulimit -Sn 256; ulimit -Hn 1024; exec "$0" "$1")",
                                            program_path("segue-keeper"), home.state},
                              .environment = current_environment()})
                  .ok());
  adopt();
  EXPECT_EQ(read_until(link->spawn(shell("limit", "ulimit -n")).master), "256\r\n");
  link->release("limit");
  for (int count = 0; count < 500; ++count) {
    link->spawn({.key = std::to_string(count), .program = "/bin/cat", .argv = {"cat"}, .folder = "/"});
  }
  replace_server();
  ASSERT_EQ(inherited.children.size(), 500);
  for (const Child& child : inherited.children) link->write(child.key, 1, "<" + child.key + ">");
  for (const Child& child : inherited.children) ASSERT_EQ(read_until(child.master, ">"), "<" + child.key + ">");
}

TEST(Link, AnotherVersionIsRefused) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  Channel keeper{Fd(ends[0])};
  keeper.send(encode(Kind::hello, link_version + 1));
  EXPECT_THROW(Link{Fd(ends[1])}, UserError);
}

}  // namespace
}  // namespace segue::keeper
