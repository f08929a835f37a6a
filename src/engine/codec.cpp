#include "engine/codec.h"

#include "agent/hold_json.h"
#include "base/error.h"
#include "engine/shared_json.h"
#include "flow/json.h"

namespace segue::engine {

SEGUE_JSON(Workplace, folder, repositories, base)

SEGUE_JSON(Assignment, role, prompt)
SEGUE_JSON(Report, files, verdict, branches, handoffs, score, advice, proposals)

namespace fact {

SEGUE_JSON(Created, project, folder)
SEGUE_JSON(Planned, change)
SEGUE_JSON(Started, base, place)
SEGUE_JSON(Closed, succeeded, result)
SEGUE_JSON(Ended, state)
SEGUE_JSON(Archived, archived)
SEGUE_JSON(Opened, terminal, launch, resume, folder)
SEGUE_JSON(Identified, terminal, conversation, model)
SEGUE_JSON(Gone, terminal, cause, closed)
SEGUE_JSON(Queued, cause, fresh, rewind)
SEGUE_JSON(Intended, delivery, terminal)
SEGUE_JSON(Advanced, reached, signal)
SEGUE_JSON(Held, hold)
SEGUE_JSON(TurnEnded, signal, still_running)
SEGUE_JSON(CheckStarted, check)
SEGUE_JSON(CheckEnded, passed, cause, lost)
SEGUE_JSON(Stuck, reason)
SEGUE_JSON(Finished, state, evidence, reason, skipped)
SEGUE_JSON(Stopping, terminal)
SEGUE_JSON(OverBudget, reason)
SEGUE_JSON(Tidied, result)
SEGUE_JSON(Ready, terminal)
SEGUE_JSON(ScreenKept, terminal)
SEGUE_JSON(ChoreStarted, chore, id)
SEGUE_JSON(ChoreDone, chore, error, place, snapshot, changes, claims, conflicts, kept)
SEGUE_JSON(FannedOut, count)
SEGUE_JSON(Attached, path)
SEGUE_JSON(Measured, attempt, usage)
SEGUE_JSON(HandedOn, to, role, behind)
SEGUE_JSON(SentBack, to)
SEGUE_JSON(Stale, because, again)
SEGUE_JSON(Accepted, approved, still_running)

}  // namespace fact

namespace {

/// The others have no fields, or keep them in their text.
template <class F>
constexpr bool has_data = !std::is_empty_v<F> && !std::is_same_v<F, fact::Reported>;

SharedText text_of(const Entry& entry) {
  if (const auto* planned = std::get_if<fact::Planned>(&entry.fact)) return share(flow::to_json_text(*planned->plan));
  if (const auto* reported = std::get_if<fact::Reported>(&entry.fact)) return share(dump(reported->report));
  return entry.text;
}

template <size_t i = 0>
Fact read_fact(std::string_view kind, const Json& data) {
  if constexpr (i == std::variant_size_v<Fact>) {
    throw UserError("the journal has an entry of kind '" + std::string(kind) + "', which needs a newer Segue");
  } else {
    using Candidate = std::variant_alternative_t<i, Fact>;
    if (kind != Candidate::kind) return read_fact<i + 1>(kind, data);
    Candidate fact;
    if constexpr (has_data<Candidate>) data.get_to(fact);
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
        if constexpr (has_data<F>) data = fact;
      },
      entry.fact);
  if (!entry.author.name.empty()) data["by"] = entry.author.name;
  if (!entry.author.token.empty()) data["request"] = entry.author.token;
  return {entry.time, entry.stage, std::string(kind_of(entry.fact)), dump(data), text_of(entry)};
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
  } else if (auto* reported = std::get_if<fact::Reported>(&entry.fact); reported && entry.text) {
    Json::parse(*entry.text).get_to(reported->report);
    entry.text = nullptr;
  }
  return entry;
}

}  // namespace segue::engine
