#include "base/subprocess.h"

#include <gtest/gtest.h>

#include <csignal>

namespace segue {
namespace {

Subprocess sh(const std::string& script) {
  return {.program = "/bin/sh", .arguments = {"-c", script}, .environment = {{"PATH", "/usr/bin:/bin"}, {"A", "b"}}};
}

TEST(Subprocess, CapturesBothOutputsAndTheCode) {
  const Captured captured = run_subprocess(sh("cat; echo $A; pwd >&2; exit 3"));
  EXPECT_EQ(captured.out, "b\n");
  EXPECT_EQ(captured.err, "/\n");
  EXPECT_EQ(captured.code, 3);
  EXPECT_EQ(run_subprocess(sh("kill $$")).code, 128 + SIGTERM);
}

TEST(Subprocess, EndlessOutputIsCut) {
  Subprocess endless = sh("seq 100000 >&2; yes");
  endless.limit = 4;
  const Captured captured = run_subprocess(endless);
  EXPECT_EQ(captured.end, Captured::End::cut);
  EXPECT_EQ(captured.out + captured.err, "y\ny\n1\n2\n");
}

TEST(Subprocess, AStuckProgramIsKilled) {
  Subprocess stuck = sh("exec >&- 2>&-; sleep 1000");
  stuck.timeout = Duration(20);
  EXPECT_EQ(run_subprocess(stuck).end, Captured::End::timed_out);
}

TEST(Subprocess, ADaemonThatKeepsThePipesIsNotWaitedFor) {
  const Captured captured = run_subprocess(sh("sleep 1000 & echo $!"));
  ASSERT_TRUE(captured.ok());
  EXPECT_EQ(::kill(std::stoi(captured.out), SIGKILL), 0);
}

TEST(Subprocess, AMissingProgramIsAnError) { EXPECT_THROW(run_subprocess({.program = "/nowhere"}), std::system_error); }

}  // namespace
}  // namespace segue
