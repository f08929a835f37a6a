// A form's fields from the tables of keys that files and commands use, so that a new key has a field by itself.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "flow/keys.h"
#include "protocol/request.h"
#include "tui/model.h"
#include "tui/widgets/form.h"

namespace segue::tui {

/// With its value in `values`, under `key.name`.
Field field_for(const Model& model, const flow::KeyInfo& key, const protocol::Keys& values);
/// Whether something is kept for this project, or for all: its value is "user" for all.
Field scope_field(bool for_user);
Field flag_field(std::string key, std::string label, std::string help, bool set);

/// Adds `user` if the form's scope field says so.
protocol::Args scoped(protocol::Args args, const Form& form);
/// What to do once a form's command has gone through.
std::function<void(const std::string&)> closing(const std::shared_ptr<Form>& form);

}  // namespace segue::tui
