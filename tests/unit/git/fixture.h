// A scratch folder with real git in it.
#pragma once

#include <gtest/gtest.h>

#include "base/error.h"
#include "base/subprocess.h"
#include "base/temporary.h"
#include "git/workplace.h"

namespace segue::git {

using Strings = std::vector<std::string>;

class GitTest : public testing::Test {
 protected:
  GitTest() {
    std::filesystem::create_directory(root);
    sh("git config --global user.name test; git config --global user.email test@example.com");
  }

  std::string sh(const std::string& script, const Path& where = {}) const {
    const Captured captured =
        run_subprocess({"/bin/sh", {"-ec", script}, place.environment, where.empty() ? root : where});
    EXPECT_TRUE(captured.ok()) << script << ": " << captured.err;
    return captured.out;
  }
  /// A repository whose first commit holds what `script` makes.
  void init(const std::string& script) const {
    sh("git init -b main; " + script + "; git add -A; git commit -m first");
  }
  void add_sibling() {
    sh("git init -b main ../lib; cd ../lib; seq 9 > l; git add -A; git commit -m first");
    place.repositories.push_back(root.parent_path() / "lib");
  }
  std::string listing(const std::string& tree) const { return sh("git ls-tree -r --name-only " + tree); }
  /// All that Segue must leave alone.
  std::string users_state() const { return sh("cksum .git/index .git/HEAD; git branch -v; git stash list"); }

  template <class Action>
  static std::string refusal(Action action) {
    try {
      action();
    } catch (const UserError& error) {
      return error.what();
    }
    return "no refusal";
  }

  TemporaryFolder folder;
  Path root = std::filesystem::canonical(folder.path()) / "my café";
  Workplace place{.folder = root,
                  .repositories = {root},
                  .environment = {{"PATH", current_environment().at("PATH")},
                                  {"HOME", folder.path()},
                                  {"GIT_CONFIG_NOSYSTEM", "1"},
                                  {"GIT_CEILING_DIRECTORIES", folder.path()}},
                  .owner = "f1"};
};

}  // namespace segue::git
