#include "server/measuring.h"

namespace segue::server {

void measure(const Errand& errand, const engine::action::Measure& order) {
  errand.teller()(engine::input::Measured{order.stage, order.attempt, {}});
}

}  // namespace segue::server
