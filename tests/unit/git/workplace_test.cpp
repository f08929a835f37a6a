#include "git/workplace.h"

#include "fixture.h"
#include "git/claims.h"

namespace segue::git {
namespace {

TEST_F(GitTest, OutsideAWorkingTreeThereIsNothing) {
  EXPECT_FALSE(find_top(root, place.environment));
  EXPECT_THROW(snapshot(place), UserError);
  EXPECT_TRUE(files(root, place.environment).empty());
  init("mkdir sub; touch sub/a");
  EXPECT_EQ(find_top(root / "sub", place.environment), root);
  EXPECT_FALSE(find_top(root / ".git", place.environment));
  EXPECT_FALSE(find_top(root, {{"PATH", "/nowhere"}}));
}

TEST_F(GitTest, AnOldGitIsRefusedByName) {
  sh(R"(printf '#!/bin/sh\necho git version 2.9.5\n' > git; chmod +x git)");
  EXPECT_NE(refusal([&] { require_merging({{"PATH", root}}); }).find("2.38 or later, and this is git version 2.9.5"),
            std::string::npos);
  EXPECT_NO_THROW(require_merging(place.environment));
}

TEST_F(GitTest, BeforeTheFirstCommitEverythingIsAdded) {
  sh("git init; touch a");
  EXPECT_EQ(changes(place, heads(place), snapshot(place)), (std::vector<FileChange>{{"a", Change::added}}));
}

TEST_F(GitTest, ASnapshotHoldsTheWorkingTreeAndLeavesTheRestAlone) {
  init("mkdir sub; echo 1 > edited; touch deleted sub/kept old.log; git add old.log; echo '*.log' > .gitignore");
  sh("echo s > edited; git stash; echo 2 > edited; git add edited; echo 3 > edited; rm deleted; touch new new.log");
  const auto state = [&] { return users_state() + sh("git for-each-ref; ls -A . .git"); };
  const std::string before = state();
  const Snapshot tree = snapshot(place);
  EXPECT_EQ(state(), before);
  EXPECT_EQ(listing(tree), ".gitignore\nedited\nnew\nold.log\nsub/kept\n");
  EXPECT_EQ(sh("git show " + tree + ":edited"), "3\n");
  place.environment["GIT_DIR"] = "/nowhere";
  EXPECT_EQ(snapshot(place), tree);
}

TEST_F(GitTest, PreparingSnapshotsChangesNothingThatTheySee) {
  init("echo 1 > a; echo '*.log' > .gitignore");
  sh("echo 2 > a; touch forced.log; touch -d '1 minute ago' .git/index");
  const std::string before = users_state() + snapshot(place);
  prepare_snapshots(place);
  EXPECT_EQ(sh("ls .git/segue-index | wc -l"), "1\n");
  EXPECT_EQ(users_state() + snapshot(place), before);
  sh("git add -f forced.log");
  EXPECT_EQ(listing(snapshot(place)), ".gitignore\na\nforced.log\n");
}

TEST_F(GitTest, CopiedFilesAreInNoSnapshotOrDiff) {
  init("mkdir sub; echo 1 > sub/tracked; touch sub/a; echo ignored > .gitignore");
  sh("echo secret | tee sub/.env sub/tracked sub/ignored");
  place.folder = root / "sub";
  place.copied = {".env", "./tracked", "ignored", "absent"};
  EXPECT_EQ(listing(snapshot(place)), ".gitignore\nsub/a\n");
  EXPECT_EQ(diff(place, heads(place), snapshot(place), 1000), "");
  sh("! git cat-file -e $(git hash-object sub/.env)");
}

TEST_F(GitTest, AKeptSnapshotOutlivesGarbageCollectionUnseen) {
  init("touch a");
  const std::string history = sh("git log --all; git branch -a");
  sh("echo kept > a");
  const Snapshot kept = snapshot(place);
  keep(place, kept);
  sh("echo lost > a");
  sh("lost=" + snapshot(place) + "; git gc -q --prune=now; git fsck; ! git cat-file -e $lost");
  EXPECT_EQ(sh("git show " + kept + ":a"), "kept\n");
  EXPECT_EQ(sh("git log --all; git branch -a"), history);
}

TEST_F(GitTest, ASnapshotWorksInALinkedWorktreeAmidAConflictAndBesideANewRepository) {
  init("echo 1 > a");
  sh("git worktree add ../linked; echo 2 > a; git commit -am two; cd ../linked; echo 3 > a; git commit -am three; "
     "git merge main || git init inner");
  place.repositories = {root.parent_path() / "linked"};
  const Snapshot tree = snapshot(place);
  EXPECT_EQ(listing(tree), "a\n");
  EXPECT_TRUE(sh("git show " + tree + ":a").starts_with("<<<<<<<"));
}

TEST_F(GitTest, ChangesAndDiffsCoverEveryRepository) {
  init("touch a gone");
  add_sibling();
  const Snapshot before = snapshot(place);
  sh("echo 1 > a; rm gone; echo 2 > ../lib/new");
  const Snapshot after = snapshot(place);
  EXPECT_EQ(
      changes(place, before, after),
      (std::vector<FileChange>{{"a", Change::modified}, {"gone", Change::deleted}, {"../lib/new", Change::added}}));
  EXPECT_NE(diff(place, before, after, 10'000).find("+++ b/../lib/new\n"), std::string::npos);
}

TEST_F(GitTest, ClaimsAreJudgedHoweverTheyAreSpelled) {
  init("mkdir -p sub/deep; touch sub/a sub/b sub/same sub/gone top quiet; ln -s \"$PWD\" ../link");
  place.folder = root / "sub";
  const Snapshot before = snapshot(place);
  sh("for f in sub/a sub/b sub/deep/c top quiet; do echo 1 > $f; done; rm sub/gone");
  const std::vector<FileChange> changed = changes(place, before, snapshot(place));
  const Strings claims{"./a",  root / "sub/a", root / "../link/sub/b", "deep/", "gone", "top", "same",
                       "nope", "/no/such"};
  const Judgement judgement = judge(place, changed, claims);
  using enum Finding;
  EXPECT_EQ(judgement.claims, (std::vector<Claim>{{"sub/a", verified},
                                                  {"sub/b", verified},
                                                  {"sub/deep", verified},
                                                  {"sub/gone", verified},
                                                  {"top", verified},
                                                  {"sub/same", unverified},
                                                  {"sub/nope", missing},
                                                  {"/no/such", missing}}));
  for (size_t i = 0; i < changed.size(); ++i) EXPECT_EQ(judgement.claimed[i], changed[i].path != "quiet");
}

TEST_F(GitTest, ALongDiffIsCutAndSaysSo) {
  sh("git init; for name in $(seq 200); do seq 50 > $name; done");
  const std::string cut = diff(place, heads(place), snapshot(place), 4000);
  EXPECT_NE(cut.find(" 200 files changed, 10000 insertions(+)\n"), std::string::npos) << cut;
  EXPECT_TRUE(cut.ends_with("\n[The diff is cut here, at its limit of 4000 bytes.]\n"));
  EXPECT_LT(cut.size(), 4100);
  EXPECT_TRUE(diff(place, heads(place), snapshot(place), 1 << 20).ends_with("+50\n"));
}

TEST_F(GitTest, ASnapshotIsNeverAnOption) {
  init("touch a");
  EXPECT_THROW(diff(place, "--output=written", snapshot(place), 1000), UserError);
  EXPECT_FALSE(std::filesystem::exists(root / "written"));
}

TEST_F(GitTest, FilesAreThoseBelowTheFolder) {
  init("mkdir sub; touch top sub/z; echo '*.log' > .gitignore");
  sh("touch sub/a.log 'sub/é\nb' sub/a");
  EXPECT_EQ(files(root / "sub", place.environment), (Strings{"a", "z", "é\nb"}));
}

}  // namespace
}  // namespace segue::git
