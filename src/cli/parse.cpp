#include "cli/parse.h"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <map>

#include "base/fd.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/help.h"
#include "cli/output.h"
#include "protocol/command.h"
#include "protocol/wire.h"

namespace segue::cli {
namespace {

using protocol::Command;
using protocol::Form;
using protocol::Param;
using Words = std::vector<std::string>;

[[noreturn]] void print_and_exit(std::string_view text) {
  print(text);
  std::exit(0);
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

/// Removes the command's one or two words.
const Command& take_command(Words& words) {
  const bool is_group = std::ranges::count(protocol::command_groups(), words[0], &protocol::Group::name) > 0;
  if (is_group && words.size() == 1)
    throw UserError("which " + words[0] + " command?\n\n" + std::string(trim(group_help(words[0]))));
  if (is_group && asks_for_help(words[1])) print_and_exit(group_help(words[0]));
  const std::string name = is_group ? words[0] + " " + words[1] : words[0];
  words.erase(words.begin(), words.begin() + (is_group ? 2 : 1));
  if (const Command* command = protocol::find_command(name)) return *command;

  Words names;
  for (const Command& command : protocol::commands()) names.emplace_back(command.name);
  for (const protocol::Group& group : protocol::command_groups()) names.emplace_back(group.name);
  const std::optional<std::string> near = nearest(name, names);
  throw UserError("unknown command '" + name + "'; " +
                  (near ? "did you mean `segue " + *near + "`?" : "`segue --help` lists them"));
}

CLI::Option* declare(CLI::App& app, const Param& param) {
  const std::string name(param.name);
  const std::string dashed = (param.letter != 0 ? std::string{'-', param.letter, ','} : "") + "--" + name;
  // The values are taken from the option afterwards. One at a time, so that brackets and commas in one stay text.
  const CLI::callback_t accept = [](const CLI::results_t&) { return true; };
  switch (param.form) {
    case Form::flag: return app.add_flag(dashed);
    case Form::option: return app.add_option(dashed, accept);
    case Form::repeated: return app.add_option(dashed, accept)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    default: return nullptr;
  }
}

/// Hands the words that are not options to the positional parameters.
void assign(const Command& command, const Words& words, protocol::Args& args) {
  auto word = words.begin();
  for (const Param& param : command.params) {
    const bool single = param.form == Form::required || param.form == Form::optional;
    if (param.form == Form::required && word == words.end()) throw UserError(value_name(param) + " is missing");
    if (single && word != words.end()) args.add(std::string(param.name), *word++);
    while (param.form == Form::rest && word != words.end()) args.add(std::string(param.name), *word++);
    if (param.form == Form::input)
      args.add(std::string(param.name), read_all(STDIN_FILENO, protocol::max_request_size, "the input"));
  }
  if (word != words.end()) throw UserError("'" + *word + "' was not expected");
}

protocol::Request read_arguments(const Command& command, Words words) {
  const auto dashes = std::ranges::find(words, "--");
  const Words literal(dashes == words.end() ? dashes : dashes + 1, words.end());
  words.erase(dashes, words.end());

  CLI::App app;
  app.allow_extras();
  const CLI::Option* json = command.json ? app.add_flag("--json") : nullptr;
  std::vector<std::pair<const Param*, const CLI::Option*>> options;
  for (const Param& param : command.params) {
    if (const CLI::Option* option = declare(app, param)) options.emplace_back(&param, option);
  }
  std::ranges::reverse(words);
  app.parse(words);

  protocol::Args args;
  for (const auto& [param, option] : options) {
    for (const std::string& value : option->results()) args.add(std::string(param->name), value);
  }
  Words positional = app.remaining();
  for (const std::string& word : positional) {
    const bool is_option = word.size() > 1 && word[0] == '-' && word.find_first_of(" \n") == std::string::npos;
    if (is_option) throw UserError("unknown option " + word + "; a word that is not an option goes after --");
  }
  positional.insert(positional.end(), literal.begin(), literal.end());
  assign(command, positional, args);

  protocol::Request request = protocol::Request::make(std::string(command.name), std::move(args));
  request.json = json && json->count() > 0;
  request.colour = wants_colour();
  return request;
}

}  // namespace

protocol::Request parse(int argc, const char* const* argv) {
  Words words(argv + 1, argv + argc);
  if (words.empty()) words = {"open"};
  if (words[0] == "help" && words.size() > 1) {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (words[0] == "help" || asks_for_help(words[0])) print_and_exit(general_help());
  if (words[0] == "--version" || words[0] == "-V") print_and_exit("segue " + std::string(version()) + "\n");

  const Command& command = take_command(words);
  const auto with_usage = [&](const char* problem) { return UserError(problem + ("\nusage: " + usage(command))); };
  try {
    return read_arguments(command, std::move(words));
  } catch (const CLI::CallForHelp&) {
    print_and_exit(command_help(command));
  } catch (const CLI::ParseError& error) {
    throw with_usage(error.what());
  } catch (const UserError& error) {
    throw with_usage(error.what());
  }
}

}  // namespace segue::cli
