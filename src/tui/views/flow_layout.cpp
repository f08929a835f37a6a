#include "tui/views/flow_layout.h"

#include <algorithm>
#include <numeric>

#include "tui/widgets/canvas.h"

namespace segue::tui {

std::vector<CardRow> card_rows(const std::vector<protocol::StageView>& stages, size_t across) {
  std::vector<size_t> order(stages.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return stages[i].wave; });
  std::vector<CardRow> rows;
  for (const size_t i : order) {
    if (rows.empty() || rows.back().size() >= across || stages[rows.back().front()].wave != stages[i].wave) {
      rows.emplace_back();
    }
    rows.back().push_back(i);
  }
  return rows;
}

size_t neighbour(const std::vector<CardRow>& rows, size_t stage, int down, int right) {
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto place = std::ranges::find(rows[row], stage);
    if (place == rows[row].end()) continue;
    const CardRow& next = rows[moved(row, down, rows.size())];
    return next[moved(static_cast<size_t>(place - rows[row].begin()), right, next.size())];
  }
  return stage;
}

}  // namespace segue::tui
