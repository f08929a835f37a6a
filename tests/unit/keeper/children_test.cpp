#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>

#include <csignal>

#include "base/crypto.h"
#include "fixture.h"
#include "keeper/messages.h"

namespace segue::keeper {
namespace {

class ChildrenTest : public KeeperTest {
 protected:
  void SetUp() override { start(); }

  /// A child that reads nothing until open_gate(), and then prints the hash of `size` bytes of input.
  Child spawn_slow_reader(size_t size) {
    EXPECT_EQ(::mkfifo(gate.c_str(), 0600), 0);
    Child child = link->spawn(shell("slow", "stty raw -echo; echo ready; read < " + gate.string() + "; head -c " +
                                                std::to_string(size) + " | sha256sum"));
    read_until(child.master, "ready\n");
    return child;
  }
  void open_gate() const { write_scratch_file(gate, "\n"); }

  Path gate = folder.path() / "gate";
};

TEST_F(ChildrenTest, AChildGetsWhatWasAskedAndNothingElse) {
  Spawn spawn = shell("a",
                      "stty size; pwd; umask; echo $WORD; grep -hE 'Sig(Blk|Ign)' /proc/self/status; "
                      "ls -m /proc/self/fd; echo own > /dev/tty");
  spawn.environment["WORD"] = "a=b c";
  spawn.folder = "/usr";
  spawn.umask = 027;
  spawn.columns = 132;
  spawn.rows = 43;
  const Child child = link->spawn(spawn);
  termios modes{};
  ASSERT_EQ(::tcgetattr(child.master.get(), &modes), 0);
  EXPECT_TRUE(modes.c_iflag & IUTF8);
  EXPECT_EQ(read_until(child.master),
            "43 132\r\n/usr\r\n0027\r\na=b c\r\nSigBlk:\t0000000000000000\r\nSigIgn:\t0000000000000000\r\n"
            "0, 1, 2, 3\r\nown\r\n");
}

TEST_F(ChildrenTest, TheLastOutputIsReadableAfterTheExit) {
  const Child child = link->spawn(shell("a", "printf bye; exit 7"));
  EXPECT_EQ(next<Exited>().status, ExitStatus{.code = 7});
  replace_server();
  ASSERT_EQ(inherited.children.size(), 1);
  EXPECT_EQ(inherited.children[0].exit, ExitStatus{.code = 7});
  EXPECT_EQ(read_until(inherited.children[0].master), "bye");
}

TEST_F(ChildrenTest, APipeHasBothOutputsNoInputAndNoTerminal) {
  const Child child = link->spawn(shell("a", "cat; echo out; echo err >&2; tty; kill -TERM 0", ChildKind::pipe));
  EXPECT_EQ(read_until(child.master), "out\nerr\nnot a tty\n");
  EXPECT_EQ(next<Exited>().status, (ExitStatus{.code = 143, .signal = SIGTERM}));
}

TEST_F(ChildrenTest, AFailedStartSaysWhy) {
  const auto failure = [this](const Spawn& spawn) -> std::string {
    try {
      link->spawn(spawn);
    } catch (const std::system_error& error) {
      return std::to_string(error.code().value()) + " " + error.what();
    }
    return "started";
  };
  Spawn spawn = shell("a", "true");
  spawn.folder = "/no: such";
  EXPECT_EQ(failure(spawn), "2 cannot enter /no: such: No such file or directory");
  spawn.folder = "/";
  spawn.program = "/etc/passwd";
  EXPECT_EQ(failure(spawn), "13 cannot run /etc/passwd: Permission denied");
  replace_server();
  EXPECT_TRUE(inherited.children.empty());
}

TEST_F(ChildrenTest, AskingTwiceGivesOneChild) {
  EXPECT_EQ(link->spawn(shell("a", "cat")).pid, link->spawn(shell("a", "cat")).pid);
}

TEST_F(ChildrenTest, AWriteArrivesWholeAndOnceThoughServersDie) {
  const std::string text = random_hex(1 << 19);
  spawn_slow_reader(text.size() + 3);
  link->write("slow", 1, text);
  replace_server();
  const Child& child = inherited.children.at(0);
  EXPECT_EQ(child.last_write, 1);
  EXPECT_TRUE(child.writing);
  link->write("slow", 1, text);
  link->write("slow", 2, "end");
  open_gate();
  EXPECT_EQ(read_until(child.master), sha256_hex(text + "end") + "  -\n");
  EXPECT_EQ(next<Written>().number, 1);
  EXPECT_EQ(next<Written>().number, 2);
}

TEST_F(ChildrenTest, HalfAMessageIsDropped) {
  spawn_slow_reader(4);
  link->write("slow", 1, "ab");
  const std::string message = encode(Kind::write, "slow", 2, "XXXX");
  const auto length = static_cast<uint32_t>(message.size());
  ASSERT_TRUE(write_all(link_socket, {reinterpret_cast<const char*>(&length), sizeof length}));
  ASSERT_TRUE(write_all(link_socket, message.substr(0, length - 1)));
  replace_server();
  EXPECT_EQ(inherited.children.at(0).last_write, 1);
  EXPECT_FALSE(inherited.children.at(0).writing);
  link->write("slow", 2, "cd");
  open_gate();
  EXPECT_EQ(read_until(inherited.children.at(0).master), sha256_hex("abcd") + "  -\n");
}

TEST_F(ChildrenTest, AWriteThatCannotFinishIsStillAnswered) {
  const Child child = spawn_slow_reader(1);
  link->write("slow", 1, std::string(1 << 20, 'x'));
  link->spawn(shell("slow", ""));  // the answer shows that the keeper has the write
  ::kill(child.pid, SIGKILL);
  EXPECT_EQ(next<Written>().number, 1);
  EXPECT_EQ(next<Exited>().status.signal, SIGKILL);
  link->write("slow", 2, "late");
  EXPECT_EQ(next<Written>().number, 2);
}

TEST_F(ChildrenTest, HangingUpKeepsTheExitAndReleasingForgetsIt) {
  link->spawn(shell("a", "exec sleep 1000"));
  link->hang_up("a");
  EXPECT_EQ(next<Exited>().status.signal, SIGHUP);
  replace_server();
  EXPECT_FALSE(inherited.children.at(0).master);
  EXPECT_TRUE(inherited.children.at(0).exit);
  link->release("a");
  replace_server();
  EXPECT_TRUE(inherited.children.empty());
}

TEST_F(ChildrenTest, AServerThatReadsNoEventsHoldsNothingUp) {
  link->spawn(shell("a", "exec sleep 1000"));
  constexpr uint64_t count = 5000;
  for (uint64_t number = 1; number <= count; ++number) link->write("a", number, "");
  EXPECT_EQ(link->spawn(shell("a", "")).last_write, count);
  for (uint64_t number = 1; number <= count; ++number) ASSERT_EQ(next<Written>().number, number);
}

}  // namespace
}  // namespace segue::keeper
