// The order of the cards: wave after wave, with the stages of a wave side by side.
#pragma once

#include <vector>

#include "protocol/views.h"

namespace segue::tui {

/// Indexes of stages.
using CardRow = std::vector<size_t>;

/// A wave of more than `across` stages takes several rows.
std::vector<CardRow> card_rows(const std::vector<protocol::StageView>& stages, size_t across);

/// The card `down` rows below and `right` places after this one, or the nearest to that.
size_t neighbour(const std::vector<CardRow>& rows, size_t stage, int down, int right);

}  // namespace segue::tui
