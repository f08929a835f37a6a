#include "git/worktree.h"

#include <future>

#include "fixture.h"
#include "git/commit.h"

namespace segue::git {
namespace {

using std::filesystem::exists;

class WorktreeTest : public GitTest {
 protected:
  Path site() const { return site_of(place.folder, "one"); }
  /// Makes the worktree if need be, and runs `script` in it.
  Work work(const std::string& script) {
    if (!own) own = make_worktree(place, site());
    sh(script, own->place.folder);
    return {own->base, snapshot(own->place)};
  }
  Strings merge_back(const Work& done) {
    const MergeOutcome outcome = merge(place, site(), done);
    if (!outcome.conflicts.empty()) own->base = outcome.base;
    return outcome.conflicts;
  }
  std::string inside(const std::string& script) const { return sh(script, own->place.folder); }

  std::optional<Worktree> own;
};

TEST_F(WorktreeTest, ItHoldsTheTreeAsItIsAndStaysOutOfSight) {
  init("mkdir sub; echo 1 > sub/a; touch gone; printf '.env\\n*.log\\n' > .gitignore");
  add_sibling();
  sh("echo 2 > sub/a; git rm -q gone; touch sub/new sub/x.log; echo key > sub/.env; echo 10 >> ../lib/l");
  place.folder = root / "sub";
  place.copied = {".env", "absent"};
  const std::string before = users_state() + sh("git status --porcelain") + snapshot(place);
  const Work nothing = work(":");
  EXPECT_EQ(users_state() + sh("git status --porcelain") + snapshot(place), before);
  EXPECT_EQ(nothing.base, nothing.result);
  EXPECT_EQ(inside("cat a .env; ls . ..; tail -1 ../../lib/l; git status --porcelain"),
            "2\nkey\n.:\na\nnew\n\n..:\nsub\n10\n");
  EXPECT_TRUE(retire_worktree(place, site(), nothing.result));
  EXPECT_FALSE(exists(site()));
  EXPECT_EQ(sh("git worktree list | wc -l; git -C ../lib worktree list | wc -l; git log --all --oneline | wc -l"),
            "1\n1\n1\n");
}

TEST_F(WorktreeTest, ItWorksBeforeTheFirstCommitAndWithARepositoryWithin) {
  sh("git init; echo 1 > a; git init inner; cd inner; echo 1 > i; git add i; git commit -m first; echo 2 > i");
  place.repositories.push_back(root / "inner");
  EXPECT_EQ(merge_back(work("echo 3 >> a; cd inner; echo 3 >> i; git commit -am more")), Strings{});
  EXPECT_EQ(sh("cat a inner/i"), "1\n3\n2\n3\n");
}

TEST_F(WorktreeTest, MakingItAgainOrTwiceAtOnceLosesNothing) {
  init("echo 1 > a");
  sh("git worktree add --detach '" + (site() / root.filename()).string() + "'; touch '" + site().string() + "/half'");
  sh("echo '*' > .segue/worktrees/.gitignore");
  auto other = std::async(std::launch::async, [&] { return make_worktree(place, site()); });
  own = make_worktree(place, site());
  EXPECT_EQ(other.get().base, own->base);
  EXPECT_FALSE(exists(site() / "half"));
  work("echo mine > b");
  sh("echo 2 > a");
  EXPECT_EQ(make_worktree(place, site()).base, snapshot(place));
  EXPECT_EQ(inside("cat a b"), "2\nmine\n");
}

TEST_F(WorktreeTest, AMergeCarriesEveryKindOfChangeAndTouchesOnlyFiles) {
  init("seq 20 > both; seq 30 60 > old; echo x | tee gone tool shape; mkdir dir; touch dir/in; echo .env > .gitignore");
  sh("echo key > .env; echo staged > staged; git add staged");
  place.copied = {".env"};
  const Work done = work(R"(sed -i 1s/.*/first/ both; git mv old new; git commit -qam moved; rm -r gone shape dir
      chmod +x tool; ln -s tool link; printf '\0\1' > binary; mkdir shape; touch shape/in dir; echo other > .env)");
  sh("sed -i 20s/.*/last/ both; echo 61 >> old");
  const std::string before = users_state();
  EXPECT_EQ(merge_back(done), Strings{});
  EXPECT_EQ(users_state(), before);
  EXPECT_EQ(sh("sed -n '1p;$p' both; tail -1 new; readlink link; od -An -c binary; cat .env; ls -F . shape"),
            "first\nlast\n61\ntool\n  \\0 "
            "001\nkey\n.:\nbinary\nboth\ndir\nlink@\nnew\nshape/\nstaged\ntool*\n\nshape:\nin\n");
}

TEST_F(WorktreeTest, AMergeCanBeRunAgainAtAnyPoint) {
  init("seq 20 > a; seq 20 > b");
  const Work done = work("sed -i 1d a b");
  sh("echo 21 >> a; cp b ../b");
  merge_back(done);
  const Snapshot merged = snapshot(place);
  sh("cp ../b b");  // as if it had been cut short between the two files
  EXPECT_EQ(merge_back(done), Strings{});
  EXPECT_EQ(snapshot(place), merged);
  EXPECT_TRUE(retire_worktree(place, site(), done.result));
  sh("echo later > a");
  EXPECT_EQ(merge_back(done), Strings{});
  EXPECT_TRUE(retire_worktree(place, site(), done.result));
  EXPECT_EQ(sh("cat a"), "later\n");
}

TEST_F(WorktreeTest, AConflictInOneRepositoryLeavesAllAloneUntilItsMarksAreGone) {
  init("echo 1 > a; echo '*.log' > .gitignore");
  add_sibling();
  const Work done = work("echo 2 > a; sed -i 1s/.*/mine/ ../lib/l");
  sh("sed -i 1s/.*/theirs/ ../lib/l; touch forced.log; git add -f forced.log");
  const Snapshot target = snapshot(place);
  EXPECT_EQ(merge_back(done), Strings{"../lib/l"});
  EXPECT_EQ(merge_back(done), Strings{"../lib/l"});
  EXPECT_EQ(own->base, target);
  EXPECT_EQ(inside("head -6 ../lib/l"), "<<<<<<< SEGUE_WORKTREE\nmine\n=======\ntheirs\n>>>>>>> SEGUE_TARGET\n2\n");
  EXPECT_EQ(merge_back(work("sed -i 1d ../lib/l")), Strings{"../lib/l"});
  EXPECT_EQ(snapshot(place), target);
  EXPECT_EQ(merge_back(work("sed -i '2d;4d' ../lib/l")), Strings{});
  EXPECT_EQ(sh("cat a forced.log; head -3 ../lib/l"), "2\nmine\ntheirs\n2\n");
}

TEST_F(WorktreeTest, AConflictThatCannotBeMarkedKeepsTheWorktreesSide) {
  init("printf '\\0a' > binary; echo 1 > gone");
  const Work done = work("printf '\\0mine' > binary; echo 2 > gone; touch clash");
  sh("printf '\\0theirs' > binary; rm gone; mkdir clash; touch clash/in");
  EXPECT_EQ(merge_back(done), (Strings{"binary", "clash~SEGUE_WORKTREE", "gone"}));
  EXPECT_EQ(inside("tail -c 4 binary; cat gone"), "mine2\n");
  EXPECT_EQ(merge_back(work(":")), Strings{"clash~SEGUE_WORKTREE"});
}

TEST_F(WorktreeTest, AnIgnoredFileIsNeverWrittenOver) {
  init("echo 1 > a; echo 'local*' > .gitignore");
  add_sibling();
  for (const auto& [users, stages] : {std::pair{"echo mine > local", "echo new > local"},
                                      {"echo mine > local", "mkdir local; touch local/in"},
                                      {"mkdir local; echo mine > local/in", "touch local"}}) {
    const Work done = work(std::string("rm -rf local; : > .gitignore; echo 10 >> ../lib/l; ") + stages);
    sh(std::string("rm -rf local; ") + users);
    const Snapshot target = snapshot(place);
    EXPECT_NE(refusal([&] { merge_back(done); }).find("would destroy"), std::string::npos) << stages;
    EXPECT_EQ(snapshot(place), target);
    EXPECT_EQ(sh("grep -rh mine local"), "mine\n");
  }
}

TEST_F(WorktreeTest, AnEditThatGitWasToldToOverlookIsNotWrittenOver) {
  init("echo 1 > a");
  const Work done = work("echo 2 > a");
  sh("git update-index --assume-unchanged a; echo mine > a");
  EXPECT_THROW(merge_back(done), UserError);
  EXPECT_EQ(sh("cat a"), "mine\n");
}

TEST_F(WorktreeTest, WorkThatIsNotMergedIsNotRemoved) {
  init("touch a");
  const Work done = work("echo 1 > a");
  inside("touch later");
  EXPECT_FALSE(retire_worktree(place, site(), done.result));
  EXPECT_EQ(find_worktree(place, site())->base, done.result);
  EXPECT_FALSE(retire_worktree(place, site(), work("git init inner; touch inner/a").result));
  const Work nested = work("cd inner; git add a; git commit -m first");
  EXPECT_NE(refusal([&] { merge_back(nested); }).find("a repository of its own"), std::string::npos);
  sh("rm -r .git/worktrees");
  EXPECT_THROW(make_worktree(place, site()), UserError);
  EXPECT_TRUE(exists(own->place.folder / "later"));
}

TEST_F(WorktreeTest, NothingThatTheRepositoryNamesIsRun) {
  init("seq 9 > a");
  sh(R"(printf '#!/bin/sh\ntouch "$HOME/ran"; cat\n' > ~/program; chmod +x ~/program; mkdir -p .git/hooks
        for hook in post-index-change post-checkout reference-transaction; do cp ~/program .git/hooks/$hook; done
        for key in core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command filter.x=y.clean \
            filter.x=y.smudge merge.x.driver; do
          git config $key ~/program
        done
        git config filter.x=y.required true
        echo '* filter=x=y diff=x merge=x' > .gitattributes)");
  const Work done = work("sed -i 1d a");
  sh("echo 10 >> a");
  EXPECT_EQ(merge_back(done), Strings{});
  EXPECT_EQ(sh("cat a"), sh("seq 2 10"));
  EXPECT_NE(diff(place, heads(place), snapshot(place), 10'000).find("+10\n"), std::string::npos);
  EXPECT_NE(refusal([&] { commit(place, done, "m"); }).find("filter 'x=y'"), std::string::npos);
  EXPECT_TRUE(retire_worktree(place, site(), done.result));
  EXPECT_EQ(files(root, place.environment).size(), 2);
  EXPECT_FALSE(exists(folder.path() / "ran"));
  sh("git add a");
  EXPECT_TRUE(exists(folder.path() / "ran"));
}

TEST_F(WorktreeTest, ARewindUndoesOnlyTheWorkAndKeepsWhatItReplaces) {
  init("seq 20 > apart; echo 1 | tee clash gone other");
  Work done{.base = snapshot(place)};
  sh("sed -i 1d apart; echo 2 > clash; rm gone; touch new new2");
  done.result = snapshot(place);
  sh("echo 21 >> apart; echo 3 | tee clash other new2");
  const std::string before = users_state();
  const std::string ref = rewind(place, done, "fix-1");
  EXPECT_EQ(rewind(place, done, "fix-1"), ref);
  EXPECT_EQ(users_state(), before);
  EXPECT_EQ(sh("cat apart clash gone other; ls"), sh("seq 21") + "1\n1\n3\napart\nclash\ngone\nother\n");
  EXPECT_EQ(sh("git gc -q --prune=now; git show " + ref + ":clash"), "3\n");
}

TEST_F(WorktreeTest, ACommitHoldsOnlyTheWork) {
  init("seq 20 > a; touch staged");
  sh("echo 21 >> a; echo 1 > staged; git add staged; touch untracked");
  const Work done = work("sed -i 1d a; touch new");
  merge_back(done);
  EXPECT_EQ(commit(place, done, "-Trim it").size(), 1);
  EXPECT_EQ(commit(place, done, "Again").size(), 0);
  EXPECT_EQ(sh("git show --format='%an %s' --numstat"), "test -Trim it\n\n0\t1\ta\n0\t0\tnew\n");
  EXPECT_EQ(sh("git status --porcelain"), " M a\nM  staged\n?? untracked\n");
  const std::string before = users_state();
  EXPECT_NE(refusal([&] { commit(place, work("echo 1 > untracked"), "No"); }).find("untracked"), std::string::npos);
  EXPECT_EQ(users_state(), before);
}

TEST_F(WorktreeTest, AFirstCommitCanHoldAPartOfTheWork) {
  sh("git init");
  Work done{.base = snapshot(place)};
  sh("touch 'a*' ab");
  done.result = snapshot(place);
  commit(place, part_of(place, done, {"a*"}), "First");
  EXPECT_EQ(listing("HEAD") + sh("git status --porcelain"), "a*\n?? ab\n");
}

}  // namespace
}  // namespace segue::git
