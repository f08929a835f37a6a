#include "git/git.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "base/subprocess.h"
#include "base/temporary.h"

namespace segue::git {
namespace {

class GitTest : public testing::Test {
 protected:
  GitTest() { std::filesystem::create_directory(root); }

  std::string sh(const std::string& script) const {
    const Captured captured = run_subprocess({"/bin/sh", {"-ec", script}, environment, root});
    EXPECT_TRUE(captured.ok()) << script << ": " << captured.err;
    return captured.out;
  }
  void init() const { sh("git init -b main; git config user.name test; git config user.email test@example.com"); }
  void commit() const { sh("git add -A; git commit -m change"); }
  std::string take() const { return snapshot(root, environment).value(); }
  std::string listing(const std::string& tree) const { return sh("git ls-tree -r --name-only " + tree); }

  TemporaryFolder folder;
  Path root = std::filesystem::canonical(folder.path()) / "my café";
  Environment environment{{"PATH", current_environment().at("PATH")},
                          {"HOME", folder.path()},
                          {"GIT_CONFIG_NOSYSTEM", "1"},
                          {"GIT_CEILING_DIRECTORIES", folder.path()}};
};

TEST_F(GitTest, OutsideAWorkingTreeThereIsNothing) {
  EXPECT_FALSE(head(root, environment));
  EXPECT_FALSE(snapshot(root, environment));
  EXPECT_TRUE(files(root, environment).empty());
  init();
  EXPECT_FALSE(head(root / ".git", environment));
  EXPECT_FALSE(head(root, {{"PATH", "/nowhere"}}));
}

TEST_F(GitTest, HeadIsUnbornOnABranchOrDetached) {
  init();
  sh("mkdir sub; touch sub/a");
  const Head unborn = head(root / "sub", environment).value();
  EXPECT_EQ(unborn.root, root);
  EXPECT_EQ(unborn.commit, "");
  EXPECT_EQ(unborn.branch, "main");
  EXPECT_NE(diff(root, environment, unborn.commit, take(), 1000).stat.find("sub/a"), std::string::npos);
  commit();
  EXPECT_EQ(head(root, environment)->commit + "\n", sh("git rev-parse HEAD"));
  sh("git checkout --detach");
  EXPECT_EQ(head(root, environment)->branch, "");
}

TEST_F(GitTest, ASnapshotHoldsTheWorkingTreeAndLeavesTheRestAlone) {
  init();
  sh("mkdir sub; echo 1 > edited; touch deleted sub/kept; echo '*.log' > .gitignore; touch old.log; git add -f "
     "old.log");
  commit();
  sh("echo s > edited; git stash; echo 2 > edited; git add edited; echo 3 > edited; rm deleted; touch new new.log");
  const std::string state = "cksum .git/index .git/HEAD; git for-each-ref; ls -A . .git";
  const std::string before = sh(state);
  const std::string tree = snapshot(root / "sub", environment).value();
  EXPECT_EQ(sh(state), before);
  EXPECT_EQ(listing(tree), ".gitignore\nedited\nnew\nold.log\nsub/kept\n");
  EXPECT_EQ(sh("git show " + tree + ":edited"), "3\n");
  EXPECT_EQ(take(), tree);
}

TEST_F(GitTest, ASnapshotWorksInALinkedWorktreeAmidAConflictAndBesideANewRepository) {
  init();
  sh("echo 1 > a");
  commit();
  sh("git worktree add ../linked; echo 2 > a; git commit -am two; cd ../linked; echo 3 > a; git commit -am three; "
     "git merge main || git init inner");
  const std::string tree = snapshot(root / "../linked", environment).value();
  EXPECT_EQ(listing(tree), "a\n");
  EXPECT_TRUE(sh("git show " + tree + ":a").starts_with("<<<<<<<"));
}

TEST_F(GitTest, NothingThatTheRepositoryNamesIsRun) {
  init();
  sh("echo 1 > a");
  commit();
  sh(R"(printf '#!/bin/sh\ntouch "$HOME/ran"; cat\n' > ~/program; chmod +x ~/program
        mkdir -p .git/hooks; cp ~/program .git/hooks/post-index-change
        for key in core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command filter.x=y.clean; do
          git config $key ~/program
        done
        git config filter.x=y.required true
        echo '* filter=x=y diff=x' > .gitattributes; echo 2 > a)");
  EXPECT_NE(diff(root, environment, "HEAD", take(), 10'000).patch.find("-1\n+2\n"), std::string::npos);
  EXPECT_EQ(files(root, environment).size(), 2);
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "ran"));
  sh("git add a");
  EXPECT_TRUE(std::filesystem::exists(folder.path() / "ran"));
}

TEST_F(GitTest, ALongDiffIsCutAndSaysSo) {
  init();
  const std::string before = take();
  sh("for name in $(seq 200); do seq 50 > $name; done");
  const Diff cut = diff(root, environment, before, take(), 4000);
  EXPECT_TRUE(cut.cut);
  EXPECT_TRUE(cut.stat.ends_with(" 200 files changed, 10000 insertions(+)\n")) << cut.stat;
  EXPECT_TRUE(cut.patch.ends_with("\n[The diff is cut here, at its limit of 4000 bytes.]\n"));
  EXPECT_LT(cut.stat.size() + cut.patch.size(), 4100);
  EXPECT_FALSE(diff(root, environment, before, take(), 1 << 20).cut);
}

TEST_F(GitTest, ARevisionIsNeverAnOption) {
  init();
  EXPECT_THROW(diff(root, environment, "--output=written", take(), 1000), UserError);
  EXPECT_FALSE(std::filesystem::exists(root / "written"));
}

TEST_F(GitTest, FilesAreThoseBelowTheFolder) {
  init();
  sh("mkdir sub; touch top sub/z; echo '*.log' > .gitignore");
  commit();
  sh("touch sub/a.log 'sub/é\nb' sub/a");
  EXPECT_EQ(files(root / "sub", environment), (std::vector<std::string>{"a", "z", "é\nb"}));
}

}  // namespace
}  // namespace segue::git
