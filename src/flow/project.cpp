#include "flow/project.h"

#include <array>

#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"
#include "flow/limits.h"

namespace segue::flow {
namespace {

namespace fs = std::filesystem;

/// A file that cannot be read says nothing.
std::string text_of(const Path& path) {
  try {
    return read_file(path, max_file_size);
  } catch (const UserError&) {
    return "";
  }
}

/// A worktree's .git file names a folder whose `commondir` leads to the main repository's .git. A submodule has none.
Path main_tree(const Path& top) {
  constexpr std::string_view prefix = "gitdir:";
  const std::string link = text_of(top / ".git");
  if (!link.starts_with(prefix)) return top;
  const Path own = top / trim(std::string_view(link).substr(prefix.size()));
  const std::string common = text_of(own / "commondir");
  if (common.empty()) return top;
  const Path git = fs::weakly_canonical(own / trim(common));
  return git.filename() == ".git" ? git.parent_path() : top;  // a bare repository has no tree
}

/// `command` suits a project that has `file`, if that matches `holds` and `beside` is there too.
struct Hint {
  const char* file;
  const char* command;
  const char* holds = "";
  const char* beside = ".";
};

constexpr const char* npm_test_script = R"re("test"\s*:\s*"(?!echo \\"Error: no test))re";

/// The project's own entry points come before its language's usual one.
constexpr std::array hints{
    Hint{"scripts/test", "scripts/test"},
    Hint{"script/test", "script/test"},
    Hint{"package.json", "pnpm test", npm_test_script, "pnpm-lock.yaml"},
    Hint{"package.json", "yarn test", npm_test_script, "yarn.lock"},
    Hint{"package.json", "bun run test", npm_test_script, "bun.lock"},
    Hint{"package.json", "npm test", npm_test_script},
    Hint{"justfile", "just test", "^test\\b.*:"},
    Hint{"Makefile", "make test", "^test *:"},
    Hint{"Makefile", "make check", "^check *:"},
    Hint{"Cargo.toml", "cargo test"},
    Hint{"go.mod", "go test ./..."},
    Hint{"pyproject.toml", "uv run pytest", "", "uv.lock"},
    Hint{"pyproject.toml", "poetry run pytest", "", "poetry.lock"},
    Hint{"pyproject.toml", "python3 -m pytest"},
    Hint{"pytest.ini", "python3 -m pytest"},
    Hint{"CMakeLists.txt", "cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure"},
    Hint{"gradlew", "./gradlew test"},
    Hint{"pom.xml", "mvn -B test"},
    Hint{"mix.exs", "mix test"},
    Hint{"Rakefile", "bundle exec rake", "", "Gemfile"},
};

}  // namespace

Path project_root(const Path& folder) {
  Path start = fs::weakly_canonical(fs::absolute(folder));
  if (!start.has_filename()) start = start.parent_path();
  std::error_code unreadable;
  for (Path top = start;; top = top.parent_path()) {
    if (fs::exists(top / ".git" / "HEAD", unreadable)) return top;
    if (fs::is_regular_file(top / ".git", unreadable)) return main_tree(top);
    if (!top.has_relative_path()) return start;
  }
}

std::string suggest_check(const Path& root) {
  for (const Hint& hint : hints) {
    if (!fs::is_regular_file(root / hint.file) || !fs::exists(root / hint.beside)) continue;
    if (Pattern(hint.holds).matches(text_of(root / hint.file))) return hint.command;
  }
  return "";
}

}  // namespace segue::flow
