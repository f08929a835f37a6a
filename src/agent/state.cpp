#include "agent/state.h"

#include "agent/hold_json.h"

namespace segue::pty {
SEGUE_JSON(Mark, line, column)
}

namespace segue::agent {

SEGUE_JSON(Delivery, id, text, until, require_report)
SEGUE_JSON(Progress, delivery, reached, signal, hold, succeeded, still_running, cause, output, conversation, model)
SEGUE_JSON(Session, conversation, model, resuming, preface, report_note, nonce, scratch)
SEGUE_JSON(Echo, head, tail, length)
SEGUE_JSON(Baseline, top, text, prompt)
SEGUE_JSON(Sensed, title, hook, hook_dialog, background, abandoned_background, has_prompt_hook, shell, shell_input,
           was_ready, marks_own_prompt, left, seen)
SEGUE_JSON(Draft, touched, has_text)
SEGUE_JSON(Ending, outcome, signal, message, at)
SEGUE_JSON(Turn, prompted, worked, cancelled, by_status, by_hook, reply, background_since, question, report,
           report_message)
SEGUE_JSON(Job, step, delivery, echo, baseline, screen_at_paste, echoed, released, edited, asked, person_entered,
           enters, limits, turn, parked, pattern_error)
SEGUE_JSON(Facts, session, sensed, draft, job, progress, paused, writing, never_echoes, exit)
SEGUE_JSON(Clocks, serial, launched, stepped, typed, draft)
SEGUE_JSON(State, facts, clocks)

// CBOR copies a long text as it is, where JSON would escape it to several times its size.
std::string encode(const State& state) {
  std::string bytes;
  Json::to_cbor(Json(state), bytes);
  return bytes;
}

State decode_state(std::string_view bytes) { return Json::from_cbor(bytes).get<State>(); }

}  // namespace segue::agent
