#include "flow/key_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "flow/limits.h"
#include "flow/spelling.h"

namespace segue::flow {
namespace {

using enum KeyKind;

constexpr size_t max_line_size = 4096;
constexpr int max_scrollback = 1'000'000;

// Readers: each takes a value to a field, or refuses it.

std::string checked(const TomlValue& value, const std::string& text, size_t limit) {
  if (text.size() > limit) {
    value.fail(
        fmt::format("'{}' is longer than {} KiB; put the text in a file and name that", value.key(), limit >> 10));
  }
  if (!is_text(text)) value.fail(fmt::format("'{}' must be UTF-8 text with no NUL", value.key()));
  return text;
}

std::string read_text(const TomlValue& value) { return checked(value, value.text(), max_text_size); }
std::string read_prompt(const TomlValue& value) { return checked(value, value.text(), max_prompt_size); }

std::string read_line(const TomlValue& value) {
  std::string text = checked(value, std::string(trim(value.scalar())), max_line_size);
  if (text.find('\n') != std::string::npos || printable(text) != text) {
    value.fail(fmt::format("'{}' must be one line of plain text", value.key()));
  }
  return text;
}

/// A word that reaches an agent's command line, where it must not read as an option.
std::string read_word(const TomlValue& value) {
  std::string word = read_line(value);
  if (word.starts_with('-') || word.find_first_of("\"'\\") != std::string::npos) {
    value.fail(fmt::format("'{}' cannot start with '-', or hold a quote or a backslash", value.key()));
  }
  return word;
}

std::string read_id(const TomlValue& value) {
  const std::string& id = value.scalar();
  if (!is_name(id)) value.fail(fmt::format("'{}' cannot be an id: {}", summary_line(id, max_name_size), name_rule));
  if (id == new_terminal) value.fail("'new' cannot be an id, since terminal = \"new\" means a new terminal");
  return id;
}

std::string read_pattern(const TomlValue& value) {
  if (value.text().find('\b') != std::string::npos) {
    value.fail("in double quotes \\b is a backspace; put the pattern in 'single quotes'", "\\b");
  }
  return checked(value, value.pattern().source(), max_text_size);
}

Source read_source(const TomlValue& value) {
  if (value.kind() != TomlValue::Kind::typed) {
    value.allow_only({"project", "flow", "stage"});
    const auto part = [&](std::string_view key) {
      std::string text = read_line(value.at(key));
      if (text.empty()) value.at(key).fail(fmt::format("'{}' cannot be empty", key));
      return text;
    };
    return {.project = part("project"), .flow = part("flow"), .stage = part("stage")};
  }
  const std::string text = read_line(value);
  const size_t first = text.find(':');
  const size_t last = text.rfind(':');
  if (first == 0 || last - first < 2 || last + 1 == text.size()) value.fail("'waits_for' must be PROJECT:FLOW:STAGE");
  return {text.substr(0, first), text.substr(first + 1, last - first - 1), text.substr(last + 1)};
}

auto read_count(int most, int least = 0) {
  return [=](const TomlValue& value) { return value.integer(least, most); };
}

double read_dollars(const TomlValue& value) {
  std::string_view text = trim(value.scalar());
  if (text.starts_with('$')) text.remove_prefix(1);
  double dollars = 0;
  if (std::from_chars(text.begin(), text.end(), dollars).ptr != text.end() || !(dollars > 0) ||
      !std::isfinite(dollars)) {
    value.fail(fmt::format("'{}' must be a number of US dollars above 0, such as 2.50", value.key()));
  }
  return dollars;
}

/// Paths may hold spaces, so as typed text they are split at commas alone.
std::vector<std::string> read_paths(const TomlValue& value) {
  std::vector<std::string> paths;
  if (value.kind() == TomlValue::Kind::typed) {
    for (const std::string_view part : split(value.text(), ','))
      paths.push_back(read_line(TomlValue::typed(value.key(), part)));
  } else {
    for (const TomlValue& item : value.items()) paths.push_back(read_line(item));
  }
  std::erase(paths, "");
  return paths;
}

/// As typed text it is TOML, or else items with commas between them.
ForEach read_for_each(const TomlValue& value) {
  if (value.kind() == TomlValue::Kind::typed) {
    const bool is_toml = value.text().find_first_of("[{") == 0;
    return is_toml ? read_for_each(parse_toml("for_each = " + value.text(), "for_each").at("for_each"))
                   : ForEach{read_paths(value)};
  }
  ForEach source;
  if (value.kind() == TomlValue::Kind::list) {
    for (const TomlValue& item : value.items()) source.items.push_back(checked(item, item.scalar(), max_param_size));
    return source;
  }
  if (value.kind() != TomlValue::Kind::table || value.entries().size() != 1) {
    value.fail(R"('for_each' is a list such as ["a", "b"], or { file = "list.txt" }, or { stage = "ID" })");
  }
  value.allow_only({"file", "stage"});
  const TomlValue& only = value.entries().front();
  std::string& name = only.key() == "file" ? source.file : source.stage;
  name = read_line(only);
  if (name.empty()) only.fail(fmt::format("'{}' cannot be empty", only.key()));
  return source;
}

// Writers, by the field's type.

Written written(const std::string& text) { return {text, toml_string(text)}; }
Written written(bool set) { return {set ? "true" : "false", set ? "true" : "false"}; }
Written written(int number) { return {std::to_string(number), std::to_string(number)}; }
Written written(double number) { return {fmt::format("{}", number), fmt::format("{}", number)}; }
Written written(Duration length) { return written(exact_duration(length)); }

template <NamedEnum E>
Written written(E value) {
  return written(std::string(name_of(value)));
}

Written written(const std::vector<std::string>& list) {
  std::vector<std::string> quoted(list.size());
  std::ranges::transform(list, quoted.begin(), toml_string);
  return {list.empty() ? "[]" : join(list, ", "), "[" + join(quoted, ", ") + "]"};
}

Written written(const Source& source) {
  return {fmt::format("{}:{}:{}", source.project, source.flow, source.stage),
          fmt::format("{{ project = {}, flow = {}, stage = {} }}", toml_string(source.project),
                      toml_string(source.flow), toml_string(source.stage))};
}

Written written(const ForEach& source) {
  std::string toml = written(source.items).toml;
  if (!source.file.empty()) toml = fmt::format("{{ file = {} }}", toml_string(source.file));
  if (!source.stage.empty()) toml = fmt::format("{{ stage = {} }}", toml_string(source.stage));
  return {toml, toml};
}

template <class Field>
Written written(const std::optional<Field>& field) {
  return written(*field);
}

// Rows.

template <class T, class Field, class Reader>
Key<T> key(KeyInfo info, Field T::* field, Reader reader) {
  static const T defaults{};
  return {std::move(info),
          [=](T& target, const TomlValue* value) {
            target.*field = value ? Field(std::invoke(reader, *value)) : defaults.*field;
          },
          [=](const T& source) { return source.*field == defaults.*field ? Written{} : written(source.*field); }};
}

template <class T>
Key<T> flag_key(const char* name, const char* help, bool T::* field) {
  return key({name, help, flag}, field, &TomlValue::boolean);
}

template <NamedEnum E, class T, class Field>
Key<T> choice_key(const char* name, const char* help, Field T::* field) {
  const auto all = names(E{});
  return key({name, help, choice, {all.begin(), all.end()}}, field, &TomlValue::choice<E>);
}

/// A command, or `true` for the project's check.
Key<Stage> verify_key() {
  const auto read = [](Stage& stage, const TomlValue* value) {
    const bool is_flag = value && (value->kind() == TomlValue::Kind::boolean ||
                                   (value->kind() == TomlValue::Kind::typed && value->text() == "true"));
    stage.verify = value && !is_flag ? read_text(*value) : "";
    stage.uses_check = is_flag && value->boolean();
  };
  const auto write = [](const Stage& stage) {
    if (stage.uses_check) return written(true);
    return stage.verify.empty() ? Written{} : written(stage.verify);
  };
  return {{"verify", "A command that must exit 0, or true for the project's check"}, read, write};
}

/// `before`, then the keys of T's AgentChoice, then `rest`.
template <class T>
KeyTable<T> around_choice(KeyTable<T> before, const KeyTable<T>& rest) {
  const KeyTable<AgentChoice> rows{
      key({"agent", "The agent that does the work"}, &AgentChoice::agent, read_word),
      key({"role", "A role: a prompt and settings for the agent"}, &AgentChoice::role, read_word),
      key({"model", "The agent's model"}, &AgentChoice::model, read_word),
      key({"effort", "How hard the model thinks, in the agent's own terms"}, &AgentChoice::effort, read_word),
      choice_key<Permissions>("permissions", "What the agent may do without asking", &AgentChoice::permissions),
      key({"fallback", "The agent that takes over at a usage limit"}, &AgentChoice::fallback, read_word),
  };
  for (const Key<AgentChoice>& row : rows) {
    if (std::is_same_v<T, Role> && row.info.name == "role") continue;
    before.push_back({row.info, [row](T& target, const TomlValue* value) { row.read(target.choice, value); },
                      [row](const T& source) { return row.write(source.choice); }});
  }
  before.insert(before.end(), rest.begin(), rest.end());
  return before;
}

Key<Settings> user_only(Key<Settings> row) {
  row.info.user_only = true;
  return row;
}

}  // namespace

template <>
const KeyTable<Stage>& key_table() {
  static const KeyTable<Stage> table = around_choice<Stage>(
      {key({"id", "The stage's name; by default its position"}, &Stage::id, read_id)},
      {
          key({"after", "The stages that must be done first; [] starts at once", ids}, &Stage::after,
              &TomlValue::texts),
          key({"alongside", "A stage to run at the same time as"}, &Stage::alongside, read_line),
          key({"waits_for", "A stage in another project, as PROJECT:FLOW:STAGE"}, &Stage::waits_for, read_source),
          key({"terminal", "new, or an earlier stage whose terminal it continues"}, &Stage::terminal, read_line),
          key({"instruction", "Text for an agent", paragraph}, &Stage::instruction, read_text),
          key({"run", "Commands for a shell", paragraph}, &Stage::run, read_text),
          key({"until", "Done when the output matches this pattern"}, &Stage::until, read_pattern),
          verify_key(),
          key({"retries", "How often a failed check goes back to the agent"}, &Stage::retries, read_count(max_retries)),
          flag_key("report", "The agent must report that it is done", &Stage::require_report),
          flag_key("approval", "Wait for a person to approve", &Stage::approval),
          key({"timeout", "The longest it may work, such as 20m"}, &Stage::timeout, &TomlValue::duration),
          flag_key("closes", "The flow closes when this stage is done", &Stage::closes),
          key({"for_each", "One branch for each item: a, b, c or { file = \"F\" } or { stage = \"ID\" }"},
              &Stage::for_each, read_for_each),
          key({"max_parallel", "How many of its branches run at once"}, &Stage::max_parallel,
              read_count(max_running, 1)),
          key({"worktree", "Work in a git worktree of its own, and merge back", choice, {"true", "false"}},
              &Stage::worktree, &TomlValue::boolean),
          choice_key<OnConflict>("on_conflict", "Who mends a conflict in that merge", &Stage::on_conflict),
          key({"returns_to", "An earlier stage that its verdict can return the work to"}, &Stage::returns_to,
              read_line),
          key({"max_returns", "How often it can do so"}, &Stage::max_returns, read_count(max_retries)),
          flag_key("verifier", "It scores how complete the work is, and can propose stages", &Stage::verifier),
      });
  return table;
}

template <>
const KeyTable<Flow>& key_table() {
  static const KeyTable<Flow> table = around_choice<Flow>(
      {
          key({"name", "The flow's name"}, &Flow::name, read_line),
          key({"description", "What it is for"}, &Flow::description, read_text),
      },
      {
          key({"max_parallel", "How many stages run at once"}, &Flow::max_parallel, read_count(max_running, 1)),
          flag_key("worktree", "Work in a git worktree, until `segue finish`", &Flow::worktree),
          key({"setup", "A command to run in each new worktree"}, &Flow::setup, read_text),
          key({"copy", "Files to copy into each new worktree, such as .env"}, &Flow::copy, read_paths),
          key({"repositories", "Other repositories that it works in"}, &Flow::repositories, read_paths),
          key({"team", "The roles that work can be handed to"}, &Flow::team, &TomlValue::texts),
          key({"max_handoffs", "How many stages hand-offs can add"}, &Flow::max_handoffs, read_count(max_running)),
          key({"max_tokens", "Deliver nothing more after this many tokens"}, &Flow::max_tokens,
              read_count(std::numeric_limits<int>::max(), 1)),
          key({"max_cost", "Deliver nothing more after this many US dollars"}, &Flow::max_cost, read_dollars),
      });
  return table;
}

template <>
const KeyTable<OnClose>& key_table() {
  static const KeyTable<OnClose> table{
      flag_key("notify", "Send a notification", &OnClose::notify),
      key({"run", "A command to run", paragraph}, &OnClose::run, read_text),
      key({"flow", "A routine or a file to start, with this flow's result"}, &OnClose::flow, read_line),
  };
  return table;
}

template <>
const KeyTable<Role>& key_table() {
  static const KeyTable<Role> table = around_choice<Role>(
      {key({"description", "What it is for"}, &Role::description, read_text)},
      {
          flag_key("diff", "Its stages are handed the flow's changes", &Role::wants_diff),
          key({"routes", "The roles that it may hand work to"}, &Role::routes, &TomlValue::texts),
          key({"prompt", "What the agent is told before its first instruction", paragraph}, &Role::prompt, read_prompt),
      });
  return table;
}

template <>
const KeyTable<Settings>& key_table() {
  using S = Settings;
  static const KeyTable<S> table = around_choice<S>(
      {},
      {
          key({"check", "The command that verify = true runs"}, &S::check, read_text),
          user_only(key({"notify", "A command to run when you are needed and not attached"}, &S::notify, read_text)),
          user_only(key({"prefix", "The key before each of the workspace's keys"}, &S::prefix, read_line)),
          user_only(key({"scrollback", "Lines kept for each terminal"}, &S::scrollback, read_count(max_scrollback))),
          user_only(key({"stall", "A stage that is silent this long is flagged"}, &S::stall, &TomlValue::duration)),
          user_only(key({"verify_timeout", "The longest a check may run"}, &S::verify_timeout, &TomlValue::duration)),
          user_only(
              key({"retention", "Forget a flow's texts this long after it ends"}, &S::retention, &TomlValue::duration)),
          user_only(flag_key("allow_full", "Flows may ask for full permissions", &S::allow_full)),
          user_only(choice_key<Theme>("theme", "The workspace's colours", &S::theme)),
          user_only(flag_key("ascii", "Draw with ASCII alone", &S::ascii)),
      });
  return table;
}

}  // namespace segue::flow
