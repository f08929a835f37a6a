#include "engine/codec.h"

#include "base/error.h"
#include "base/json.h"
#include "flow/json.h"

namespace segue::agent {
SEGUE_JSON(Hold, why, needs_person, text, until)
}

namespace segue::engine {
namespace fact {

SEGUE_JSON(Created, project, folder)
SEGUE_JSON(Planned, change)
SEGUE_JSON(Started, base)
SEGUE_JSON(Closed, succeeded, result)
SEGUE_JSON(Ended, state)
SEGUE_JSON(Archived, archived)
SEGUE_JSON(Opened, terminal, launch, resume)
SEGUE_JSON(Identified, terminal, conversation, model)
SEGUE_JSON(Gone, terminal, cause)
SEGUE_JSON(Queued, cause, fresh)
SEGUE_JSON(Intended, delivery, terminal)
SEGUE_JSON(Advanced, reached, signal)
SEGUE_JSON(Held, hold)
SEGUE_JSON(TurnEnded, signal, still_running)
SEGUE_JSON(CheckStarted, check)
SEGUE_JSON(CheckEnded, passed, cause)
SEGUE_JSON(Stuck, reason)
SEGUE_JSON(Finished, state, evidence, reason, skipped, still_running)
SEGUE_JSON(Stopping, terminal)

}  // namespace fact

namespace {

template <size_t i = 0>
Fact read_fact(std::string_view kind, const Json& data) {
  if constexpr (i == std::variant_size_v<Fact>) {
    throw UserError("the journal has an entry of kind '" + std::string(kind) + "', which needs a newer Segue");
  } else {
    using Candidate = std::variant_alternative_t<i, Fact>;
    if (kind != Candidate::kind) return read_fact<i + 1>(kind, data);
    Candidate fact;
    if constexpr (!std::is_empty_v<Candidate>) data.get_to(fact);
    return fact;
  }
}

}  // namespace

std::string_view kind_of(const Fact& fact) {
  return std::visit([]<class F>(const F&) { return F::kind; }, fact);
}

StoredEntry encode(const Entry& entry) {
  Json data = Json::object();
  std::visit(
      [&]<class F>(const F& fact) {
        if constexpr (!std::is_empty_v<F>) data = fact;
      },
      entry.fact);
  if (!entry.author.name.empty()) data["by"] = entry.author.name;
  if (!entry.author.token.empty()) data["request"] = entry.author.token;
  const auto* planned = std::get_if<fact::Planned>(&entry.fact);
  return {entry.time, entry.stage, std::string(kind_of(entry.fact)), dump(data),
          planned ? share(flow::to_json_text(*planned->plan)) : entry.text};
}

Entry decode(StoredEntry stored) {
  const Json data = Json::parse(stored.data);
  Entry entry{stored.time,
              std::move(stored.stage),
              read_fact(stored.kind, data),
              std::move(stored.text),
              {data.value("by", ""), data.value("request", "")}};
  if (auto* planned = std::get_if<fact::Planned>(&entry.fact)) {
    planned->plan = std::make_shared<const flow::Plan>(flow::from_json_text<flow::Plan>(view(entry.text)));
    entry.text = nullptr;
  }
  return entry;
}

}  // namespace segue::engine
