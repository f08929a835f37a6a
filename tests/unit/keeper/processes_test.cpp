#include "keeper/processes.h"

#include <csignal>
#include <iterator>
#include <set>
#include <sstream>

#include "fixture.h"

namespace segue::keeper {
namespace {

using Pids = std::set<pid_t>;

Pids pids_of(const std::vector<Process>& processes) {
  Pids pids;
  for (const Process& process : processes) pids.insert(process.pid);
  return pids;
}

/// The numbers that a child prints before a full stop.
Pids printed(const Child& child) {
  std::istringstream words(read_until(child.master, "."));
  return {std::istream_iterator<pid_t>(words), {}};
}

class ProcessesTest : public KeeperTest {
 protected:
  void SetUp() override { start(); }
};

TEST_F(ProcessesTest, AStageOwnsWhatItStartedAndNotWhatWasThere) {
  Spawn spawn = shell("a", R"(stty -echo; set -m
    sleep 1000 & echo $!.; read
    (setsid sleep 1000 & echo $!); sh -c 'sleep 1000 & echo $$ $!.; wait'; exit)");
  spawn.subreaper = true;
  const Child child = link->spawn(spawn);
  const Pids service = printed(child);
  const Tree tree{.root = child.pid, .spare_root = true, .spared = children_of(child.pid), .keeper = inherited.keeper};
  EXPECT_EQ(pids_of(tree.spared), service);
  link->write("a", 1, "\n");
  const Pids stage = printed(child);
  EXPECT_EQ(stage.size(), 3);
  EXPECT_EQ(pids_of(members_of(tree)), stage);
}

TEST_F(ProcessesTest, OrphansBelongByTheirSessionOrTheirMark) {
  const Child stranger = link->spawn(shell("b", "(STAGE=12 setsid sh -c 'echo $$.; sleep 1000' &); read"));
  printed(stranger);
  const Child child = link->spawn(shell("a", R"(stty -echo; trap '' HUP; sleep 1000 & echo $!
    STAGE=1 setsid sh -c 'echo $$.; while :; do kill -STOP $$; done' & read)"));
  const Pids orphans = printed(child);
  ASSERT_EQ(orphans.size(), 2);
  ::kill(child.pid, SIGKILL);
  next<Exited>();
  const std::vector<Process> members = members_of({.root = child.pid, .keeper = inherited.keeper, .mark = "STAGE=1"});
  EXPECT_EQ(pids_of(members), orphans);
  EXPECT_EQ(send_signal(members, SIGKILL), 2);
  for (const pid_t orphan : orphans) await_end(orphan);
  EXPECT_EQ(send_signal(members, 0), 0);
}

TEST_F(ProcessesTest, AnEarlierHolderOfAPidIsNotTheProcessThatHasItNow) {
  const Child child = link->spawn(shell("a", "printf ') Z 1 ' > /proc/$$/comm; echo .; read"));
  printed(child);
  EXPECT_EQ(ancestors_of(child.pid).at(0), inherited.keeper);
  std::vector<Process> members = members_of({.root = child.pid, .keeper = inherited.keeper});
  EXPECT_EQ(send_signal(members, 0), 1);
  --members.at(0).started;
  EXPECT_EQ(send_signal(members, SIGKILL), 0);
  EXPECT_TRUE(members_of({.root = child.pid, .keeper = server}).empty());
}

}  // namespace
}  // namespace segue::keeper
