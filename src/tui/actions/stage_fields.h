// The stage form's fields, and the keys of a stage that they stand for.
#pragma once

#include <string>
#include <vector>

#include "tui/model.h"
#include "tui/widgets/form.h"

namespace segue::tui {

/// `id` is the stage being edited, or empty for a new one.
std::vector<Field> stage_fields(const Model& model, const std::string& id, protocol::Keys keys);

/// A stage's keys from the form's values. One that is not given is empty.
protocol::Keys stage_keys(Form::Values values);

}  // namespace segue::tui
