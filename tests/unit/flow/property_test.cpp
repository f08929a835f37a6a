// Seeded, so that a failure repeats.
#include <algorithm>
#include <random>
#include <set>

#include "fixture.h"
#include "flow/edit.h"
#include "flow/json.h"
#include "flow/keys.h"

namespace segue::flow {
namespace {

class Property : public FlowTest {
 protected:
  size_t below(size_t limit) { return random_() % limit; }

  std::string awkward_text() {
    static const std::vector<std::string> pieces{"a",  " ",  "\"",   "\"\"\"", "'",  "'''", "\\", "\n", "\r",
                                                 "\t", "\1", "\x7f", "é",      "日", "#",   "{{", ".",  "\u2028"};
    std::string text;
    for (size_t count = below(8); count > 0; --count) text += pieces[below(pieces.size())];
    return text;
  }

  /// Offers each key several texts, and keeps what it accepts.
  template <class T>
  void fill(T& target) {
    for (const KeyInfo& key : keys_of<T>()) {
      const std::vector<std::string> texts{awkward_text(), awkward_text(), "true", "7", "90s", "edit", "p:f:s", "[]"};
      const std::string& text = texts[below(texts.size())];
      error_of([&] { set_key(target, key.name, text); });
    }
  }

  /// Stages that wait only for those above them.
  Flow random_graph(size_t size) {
    Flow flow;
    for (size_t i = 0; i < size; ++i) {
      Stage& stage = flow.stages.emplace_back(Stage{.id = std::to_string(i + 1), .run = "true"});
      const size_t way = i == 0 ? 0 : below(4);
      if (way == 1) stage.alongside = std::to_string(i);
      if (way != 2) continue;
      stage.after.emplace(below(3));
      for (std::string& id : *stage.after) id = std::to_string(1 + below(i));
    }
    return flow;
  }

  /// For each id, those that it waits for, directly or not. Slow and plain, to judge the planner by.
  std::map<std::string, std::set<std::string>> ancestors(const Flow& flow) const {
    const Plan planned = make_plan({flow}, {}, library);
    std::map<std::string, std::set<std::string>> all;
    for (const std::vector<size_t>& wave : waves(planned)) {
      for (const size_t stage : wave) {
        std::set<std::string>& own = all[flow.stages[stage].id];
        for (const size_t earlier : planned.steps[stage].after) {
          own.insert(flow.stages[earlier].id);
          own.merge(std::set(all.at(flow.stages[earlier].id)));
        }
      }
    }
    return all;
  }

 private:
  std::mt19937 random_{2027};
};

TEST_F(Property, AFlowReadsBackEqualFromTomlAndJson) {
  for (int round = 0; round < 500; ++round) {
    Flow flow{.params = {{"file", awkward_text()}, {"clé", awkward_text()}}, .stages = {{}, {}}};
    fill(flow);
    fill(flow.on_close);
    for (Stage& stage : flow.stages) fill(stage);
    if (flow.name.empty()) flow.name = "f";
    number_stages(flow);
    ASSERT_EQ(parse_flow(to_toml(flow), "f.toml").flow, flow) << to_toml(flow);
    ASSERT_EQ(from_json_text<Flow>(to_json_text(flow)), flow) << to_toml(flow);
  }
}

TEST_F(Property, AnOutputIsAllowedExactlyFromAnAncestor) {
  Flow flow = random_graph(200);
  const auto behind = ancestors(flow);
  for (Stage& stage : flow.stages) {
    for (const std::string& id : behind.at(stage.id)) stage.run += " $SEGUE_OUTPUT_" + id;
  }
  EXPECT_NO_THROW(make_plan({flow}, {}, library));
  for (int round = 0; round < 20; ++round) {
    Flow changed = flow;
    Stage& stage = changed.stages[below(200)];
    const std::string other = std::to_string(1 + below(200));
    stage.run += " $SEGUE_OUTPUT_" + other;
    EXPECT_EQ(error_of([&] { make_plan({changed}, {}, library); }) == "accepted", behind.at(stage.id).contains(other));
  }
}

TEST_F(Property, EditsLeaveAFlowThatPlans) {
  for (int round = 0; round < 100; ++round) {
    Flow flow = random_graph(6);
    for (int edit = 0; edit < 6; ++edit) {
      SCOPED_TRACE(to_toml(flow));
      const auto before = ancestors(flow);
      const size_t index = below(flow.stages.size());
      const std::string id = flow.stages[index].id;
      const Place place{static_cast<Where>(below(5)), flow.stages[(index + 1 + below(5)) % flow.stages.size()].id};
      SCOPED_TRACE(id + " " + std::string(name_of(place.where)) + " " + place.stage);

      const auto added = ancestors(add_stage(flow, {.id = "x", .run = "true"}, place));
      const auto removed = ancestors(remove_stage(flow, id));
      for (auto [stage, earlier] : before) {
        ASSERT_TRUE(std::ranges::includes(added.at(stage), earlier)) << "adding freed " << stage;
        earlier.erase(id);
        ASSERT_TRUE(stage == id || removed.at(stage) == earlier) << "removing changed " << stage;
      }
      flow = move_stage(flow, id, place);
    }
  }
}

TEST_F(Property, ADamagedFileIsPlannedOrRefused) {
  const std::string original = read_file("flows/demo.toml", 1 << 20);
  int refused = 0;
  for (int round = 0; round < 500; ++round) {
    std::string text = original;
    text.replace(below(text.size()), below(6), awkward_text());
    const std::string message = refusal(text);
    refused += message != "accepted";
    ASSERT_TRUE(message == "accepted" || (message.starts_with("f.toml:") && message.ends_with('^'))) << message;
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace segue::flow
