// Reads a profile from TOML.
#include "agent/profile.h"

#include "agent/placeholders.h"
#include "base/shipped.h"
#include "flow/toml.h"

namespace segue::agent {
namespace {

using flow::TomlValue;

// What a profile gets where it says nothing. A wrong match of the three that read a turn only asks the person.
constexpr std::string_view default_error =
    R"((?i)^\W*((?:API Error\b|Error: |(?:usage|rate) limit (?:reached|exceeded)|you.ve hit your .*limit).*)\s*\z)";
constexpr std::string_view default_interrupted = R"((?i)^\W*(?:interrupted|cancell?ed)\b.{0,60}\s*\z)";
constexpr std::string_view default_usage_limit =
    R"((?i)(?:usage|rate).?limit|limit reached|hit your .*limit|too many requests|\b429\b|quota exceeded)";

std::vector<Escape> default_escapes() {
  return {{Pattern(R"(\A(?=\s*[!/]|\s*(?:exit|quit)\z))"), "Task: "}, {Pattern(R"((?:\\|[@:$]\S+)\K\z)"), " "}};
}

std::string checked(const TomlValue& where, std::string text, const Values& values = launch_placeholders()) {
  try {
    fill(text, values);
  } catch (const UserError& error) {
    where.fail(error.what(), "{{");
  }
  return text;
}

std::vector<std::string> read_words(const TomlValue& value) {
  std::vector<std::string> words;
  for (const TomlValue& item : value.items()) words.push_back(checked(item, item.text()));
  return words;
}

/// Text, or { include = "PATH" } for a file that is built in under agents/.
std::string read_text(const TomlValue& value) {
  if (value.kind() != TomlValue::Kind::table) return value.text();
  value.allow_only({"include"});
  const std::string path = "agents/" + value.at("include").text();
  for (const ShippedFile& file : shipped_files()) {
    if (file.path == path) return std::string(file.text);
  }
  value.at("include").fail("no such file is built in; give the text itself");
}

NamedTexts read_texts(const TomlValue& table, const Values& values = launch_placeholders()) {
  NamedTexts texts;
  for (const TomlValue& entry : table.entries()) texts[entry.key()] = checked(entry, read_text(entry), values);
  return texts;
}

/// A list of arguments, or a table of variables.
Option read_option(const TomlValue& value) {
  if (value.kind() == TomlValue::Kind::table) return {.environment = read_texts(value)};
  return {.arguments = read_words(value)};
}

std::optional<Option> find_option(const TomlValue& table, std::string_view key) {
  const TomlValue* value = table.find(key);
  return value ? std::optional(read_option(*value)) : std::nullopt;
}

void read_rule(const TomlValue& table, std::string_view key, Rule& rule) {
  if (const TomlValue* value = table.find(key)) rule = value->pattern();
}

LaunchRules read_launch(const TomlValue& table) {
  table.allow_only({"arguments", "environment", "new", "resume", "model", "effort", "prompt", "memory",
                    "writable_memory", "permissions", "report_note", "unset", "files"});
  LaunchRules rules{.fresh = find_option(table, "new"),
                    .resume = find_option(table, "resume"),
                    .model = find_option(table, "model"),
                    .effort = find_option(table, "effort"),
                    .prompt = find_option(table, "prompt"),
                    .memory = find_option(table, "memory"),
                    .writable_memory = find_option(table, "writable_memory")};
  if (const TomlValue* value = table.find("arguments")) rules.always.arguments = read_words(*value);
  if (const TomlValue* value = table.find("environment")) rules.always.environment = read_texts(*value);
  if (const TomlValue* value = table.find("report_note")) rules.report_note = checked(*value, read_text(*value));
  if (const TomlValue* value = table.find("unset")) rules.unset = value->texts();
  if (const TomlValue* files = table.find("files")) {
    for (const TomlValue& file : files->entries()) {
      if (file.key().find('/') != std::string::npos) file.fail_at_key("a file's name cannot hold '/'");
    }
    rules.files = read_texts(*files);
  }
  if (const TomlValue* levels = table.find("permissions")) {
    const auto all = names(flow::Permissions{});
    levels->allow_only({all.begin(), all.end()});
    for (const TomlValue& level : levels->entries()) {
      rules.permissions[*from_name<flow::Permissions>(level.key())] = read_option(level);
    }
  }
  return rules;
}

void read_input(const TomlValue& table, InputRules& rules) {
  table.allow_only({"style", "gap", "escapes"});
  if (const TomlValue* value = table.find("style")) rules.style = value->choice<InputStyle>();
  if (const TomlValue* value = table.find("gap")) rules.gap = value->duration();
  if (const TomlValue* escapes = table.find("escapes")) {
    rules.escapes.clear();
    for (const TomlValue& escape : escapes->items()) {
      escape.allow_only({"at", "insert"});
      rules.escapes.push_back({escape.at("at").pattern(), printable(escape.at("insert").text())});
    }
  }
}

void read_states(const TomlValue& table, StateRules& rules) {
  read_rule(table, "ready", rules.ready);
  read_rule(table, "working", rules.working);
  read_rule(table, "blocked", rules.blocked);
}

void read_screen(const TomlValue& table, ScreenRules& rules) {
  table.allow_only(
      {"ready", "working", "blocked", "input", "cursor_shown", "resumed", "reply", "error", "interrupted", "settle"});
  read_states(table, rules);
  read_rule(table, "input", rules.input);
  if (const TomlValue* value = table.find("cursor_shown")) rules.cursor_shown = value->boolean();
  read_rule(table, "resumed", rules.resumed);
  read_rule(table, "reply", rules.reply);
  read_rule(table, "error", rules.error);
  read_rule(table, "interrupted", rules.interrupted);
  if (const TomlValue* value = table.find("settle")) rules.settle = value->duration();
}

std::string field_path(const TomlValue& where, const std::string& path) {
  static const Pattern valid(R"(\A[\w-]+(?:\.[\w-]+)*\z)");
  if (!valid.matches(path)) where.fail("a field is names joined by dots, such as \"tool_input.command\"");
  return path;
}

std::string find_field(const TomlValue& table, std::string_view key) {
  const TomlValue* value = table.find(key);
  return value ? field_path(*value, value->text()) : "";
}

HookRules read_hooks(const TomlValue& table) {
  table.allow_only({"conversation", "model", "events"});
  HookRules rules{.conversation = find_field(table, "conversation"), .model = find_field(table, "model")};
  for (const TomlValue& event : table.at("events").items()) {
    event.allow_only({"when", "means", "text"});
    HookRule rule{.means = event.at("means").choice<HookMeaning>(), .text = find_field(event, "text")};
    for (const TomlValue& test : event.at("when").entries()) {
      rule.when.emplace_back(field_path(test, test.key()), test.pattern());
    }
    rules.events.push_back(std::move(rule));
  }
  return rules;
}

UsageRules read_usage(const TomlValue& table) {
  table.allow_only({"format", "folder"});
  UsageRules rules{.format = table.at("format").choice<RecordFormat>()};
  for (const TomlValue& folder : table.at("folder").items()) {
    if (!folder.text().starts_with('/') && !folder.text().starts_with('$')) {
      folder.fail("a folder starts with / or with a variable, such as \"$HOME/.my-agent\"");
    }
    rules.folders.push_back(folder.text());
  }
  return rules;
}

NamedTexts read_extras(const TomlValue& table) {
  for (const TomlValue& file : table.entries()) {
    const Path path = Path(file.key()).lexically_normal();
    if (!path.has_filename() || path.is_absolute() || *path.begin() == "..") {
      file.fail_at_key("an extra is a file under the home folder, such as \".my-agent/hooks.json\"");
    }
  }
  return read_texts(table, program_placeholders());
}

}  // namespace

SharedProfile parse_profile(std::string name, std::string_view text, const std::string& origin) {
  const TomlValue file = flow::parse_toml(text, origin);
  file.allow_only({"command", "version", "reports_status", "usage_limit", "launch", "input", "title", "screen", "hooks",
                   "usage", "extras"});
  Profile profile{.name = std::move(name), .command = read_words(file.at("command"))};
  if (profile.command.empty() || profile.command.front().empty()) {
    file.at("command").fail("command must name a program, such as [\"my-agent\"]");
  }
  profile.input.escapes = default_escapes();
  profile.screen.error = Pattern(default_error);
  profile.screen.interrupted = Pattern(default_interrupted);
  profile.usage_limit = Pattern(default_usage_limit);

  read_rule(file, "usage_limit", profile.usage_limit);
  if (const TomlValue* value = file.find("version")) profile.version = value->texts();
  if (const TomlValue* value = file.find("reports_status")) profile.reports_status = value->boolean();
  if (const TomlValue* table = file.find("launch")) profile.launch = read_launch(*table);
  if (const TomlValue* table = file.find("input")) read_input(*table, profile.input);
  if (const TomlValue* table = file.find("screen")) read_screen(*table, profile.screen);
  if (const TomlValue* table = file.find("hooks")) profile.hooks = read_hooks(*table);
  if (const TomlValue* table = file.find("usage")) profile.usage = read_usage(*table);
  if (const TomlValue* table = file.find("extras")) profile.extras = read_extras(*table);
  if (const TomlValue* table = file.find("title")) {
    table->allow_only({"ready", "working", "blocked"});
    read_states(*table, profile.title);
  }
  return std::make_shared<const Profile>(std::move(profile));
}

}  // namespace segue::agent
