#include <gmock/gmock.h>

#include "base/text.h"
#include "tests/unit/screen/row_text.h"
#include "tui/actions/action.h"
#include "tui/actions/moving.h"
#include "tui/actions/stage_fields.h"
#include "tui/views/detail.h"
#include "tui/views/flow_layout.h"
#include "tui/views/terminals_view.h"
#include "tui/widgets/dialog.h"
#include "tui/widgets/keys.h"
#include "tui/widgets/picker.h"

namespace segue::tui {
namespace {

using namespace std::chrono_literals;
using protocol::StageView;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr Time start{1'000'000s};

StageView stage(const std::string& id, size_t wave, State state = State::planned) {
  return {.id = id,
          .state = state,
          .agent = "claude",
          .summary = "Do " + id,
          .wave = wave,
          .starts = "at once",
          .done_when = "its turn ends"};
}

class Views : public testing::Test {
 protected:
  void show(std::vector<StageView> stages) {
    protocol::FlowView flow{{.id = "f1", .name = "Coupon", .state = State::running, .stages_total = stages.size()}};
    flow.stages = std::move(stages);
    model_.flow_id = flow.id;
    model_.merge(flow);
  }

  void add_terminals(int count) {
    for (int i = 1; i <= count; ++i) {
      model_.all_terminals.push_back(
          {.id = "t" + std::to_string(i), .project = "/shop", .agent = "codex", .state = "working"});
    }
  }

  std::string draw(screen::Size size, Look look = {}) {
    screen::Frame frame(size);
    panes_.clear();
    model_.reconcile();
    const auto note_pane = [&](const std::string& id, const Rect& area, const screen::Placement&) {
      EXPECT_EQ(area, area.intersection(frame.area()));
      panes_.push_back(id);
    };
    draw_screen({model_, start + 75s, geometry_, note_pane}, overlays_, look, frame, targets_);
    std::string text;
    for (int row = 0; row < size.rows; ++row) text += row_text(frame, row) + "\n";
    return text;
  }

  Model model_{.projects = {{.name = "shop", .folder = "/shop"}}, .project = "/shop"};
  Geometry geometry_;
  Targets targets_;
  std::vector<std::shared_ptr<Overlay>> overlays_;
  std::vector<std::string> panes_;
};

TEST_F(Views, AnEmptyProjectSaysWhatToPress) { EXPECT_THAT(draw({80, 24}), HasSubstr("a  Add a stage")); }

TEST_F(Views, ConnectorsSayWhetherApprovalIsNeeded) {
  std::vector stages{stage("a", 0), stage("b", 1), stage("c", 2)};
  stages[1].after = {"a"};
  stages[1].approval = true;
  stages[2].after = {"b"};
  show(stages);
  EXPECT_THAT(draw({80, 40}), ContainsRegex("Do a.*continues automatically.*Do b.*waits for your approval.*Do c"));
}

TEST_F(Views, AWaitingCardSaysWhyAndWhatToPress) {
  StageView waiting = stage("fix", 0, State::needs_you);
  waiting.need = Need::decision;
  waiting.reason = "the check failed three times";
  show({waiting});
  EXPECT_THAT(draw({80, 24}), ContainsRegex("needs you.*the check failed three times.*R redo  M mark done  S skip.*┛"));
}

TEST_F(Views, AnUncheckedResultIsLabelled) {
  StageView done = stage("fix", 0, State::done);
  done.evidence = engine::Evidence::inferred;
  show({done});
  EXPECT_THAT(draw({80, 24}), HasSubstr("inferred, not checked"));
  model_.flow.stages[0].evidence = engine::Evidence::verified;
  EXPECT_THAT(draw({80, 24}), Not(HasSubstr("not checked")));
}

TEST_F(Views, TheClockTicksOnlyWhileAnElapsedTimeIsInSight) {
  std::vector stages{stage("0", 0, State::running)};
  stages[0].started = start;
  for (size_t i = 1; i < 20; ++i) stages.push_back(stage(std::to_string(i), i));
  show(stages);
  EXPECT_THAT(draw({80, 24}), HasSubstr("in progress 1m 15s"));
  EXPECT_TRUE(geometry_.ticking);
  move_selection(model_, geometry_, 100, 0);
  EXPECT_THAT(draw({80, 24}), HasSubstr("Do 19"));
  EXPECT_FALSE(geometry_.ticking);
}

TEST_F(Views, AWaveIsSideBySideAndEachCardIsATarget) {
  show({stage("a", 0), stage("b", 0)});
  EXPECT_THAT(draw({80, 24}), ContainsRegex("Do a[^\n]*Do b"));
  EXPECT_EQ(targets_.at({3, 10})->index, 0);
  EXPECT_EQ(targets_.at({3, 70})->index, 1);
}

TEST_F(Views, TheGridShowsThePageOfTheSelectedTerminal) {
  add_terminals(5);
  model_.view = View::grid;
  model_.terminal_id = "t4";
  EXPECT_THAT(draw({80, 24}), HasSubstr("page 2 of 3"));
  EXPECT_THAT(panes_, testing::ElementsAre("t3", "t4"));
}

TEST_F(Views, TheGridKeepsATerminalThatExitsUntilThePersonMoves) {
  add_terminals(2);
  model_.show(View::grid);
  model_.reconcile();
  model_.all_terminals[0].state = "exited";
  draw({80, 24});
  EXPECT_THAT(panes_, testing::ElementsAre("t1", "t2"));
  EXPECT_EQ(model_.subject().terminal, "t1");
  move_selection(model_, geometry_, 0, 1);
  draw({80, 24});
  EXPECT_THAT(panes_, testing::ElementsAre("t2"));
}

TEST_F(Views, NothingIsSelectedWhenTheTerminalIsClosedFromOutside) {
  add_terminals(2);
  model_.show_terminal("t2");
  model_.all_terminals.pop_back();
  EXPECT_THAT(draw({80, 24}), ContainsRegex("This terminal was closed.*n  Next terminal"));
  EXPECT_EQ(model_.subject().terminal, "");
  EXPECT_TRUE(model_.typing());
}

TEST_F(Views, AnApprovalSaysThereAreNoChangesOnlyOnceItKnows) {
  StageView waiting = stage("fix", 0, State::needs_you);
  waiting.need = Need::approval;
  show({waiting});
  model_.reading = true;
  const auto detail = [&] {
    model_.detail = compose_detail(model_);
    return draw({80, 24});
  };
  EXPECT_THAT(detail(), testing::AllOf(HasSubstr("Reading…"), Not(HasSubstr("No changes"))));
  model_.failures["diff"] = "git is broken";
  EXPECT_THAT(detail(), testing::AllOf(HasSubstr("git is broken"), Not(HasSubstr("No changes"))));
  model_.diff = "";
  EXPECT_THAT(detail(), HasSubstr("No changes"));
}

TEST_F(Views, ProjectsKeepTheirNumbersAndTheSelection) {
  using Projects = std::vector<protocol::ProjectView>;
  model_.merge(Projects{{.folder = "/b"}, {.folder = "/a"}, {.folder = "/shop"}});
  model_.section = Section::projects;
  model_.section_row = 1;
  model_.merge(Projects{{.folder = "/a"}, {.folder = "/b"}});
  EXPECT_EQ(model_.projects.front().folder, "/b");
  EXPECT_EQ(model_.section_row, 0);
}

TEST_F(Views, AReviewLoopIsOnItsConnector) {
  std::vector stages{stage("fix", 0), stage("review", 1)};
  stages[1].after = {"fix"};
  stages[1].returns_to = "fix";
  show(stages);
  EXPECT_THAT(draw({80, 24}), HasSubstr("continues automatically  ↺ can return to fix"));
}

TEST_F(Views, AnAgentsTextCannotSteerTheTerminal) {
  StageView odd = stage("a", 0);
  odd.summary = "\x1b]52;c;AAAA\a";
  show({odd});
  EXPECT_THAT(draw({80, 24}), testing::AllOf(HasSubstr("]52;c;AAAA"), Not(HasSubstr("\x1b"))));
}

TEST_F(Views, EveryViewFitsAnySizeAndCanBeAscii) {
  std::vector<StageView> stages;
  for (size_t i = 0; i < names(State{}).size(); ++i)
    stages.push_back(stage(std::to_string(i), i / 3, static_cast<State>(i)));
  show(stages);
  add_terminals(3);
  model_.inbox = {{.need = Need::approval, .flow = "f1", .stage = "2"}};
  model_.routines = {{.name = "fix"}};
  const std::vector<std::shared_ptr<Overlay>> tops{nullptr, confirmation("Sure?", "It goes.", "go", [] {}),
                                                   std::make_shared<Picker>(Picker::Options{.items = {{"one"}}})};
  for (const View view : {View::flow, View::grid, View::focus, View::inbox, View::library}) {
    model_.show(view);
    for (const auto& top : tops) {
      overlays_.assign(top ? 1 : 0, top);
      for (const screen::Size size : {screen::Size{1, 1}, {2, 30}, {90, 2}, {7, 5}, {23, 9}, {80, 24}, {200, 50}}) {
        const std::string text = draw(size, {.ascii = true});
        EXPECT_TRUE(std::ranges::all_of(text, [](unsigned char byte) { return byte < 128; })) << text;
      }
    }
  }
}

TEST_F(Views, AChangeToOneStageKeepsTheOthers) {
  show({stage("a", 0, State::running), stage("b", 1)});
  protocol::FlowView news = model_.flow;
  news.whole = false;
  news.stages = {stage("a", 0, State::done)};
  model_.merge(news);
  ASSERT_EQ(model_.flow.stages.size(), 2);
  EXPECT_EQ(model_.flow.stages[0].state, State::done);
  EXPECT_EQ(model_.stage_id, "b");
}

TEST_F(Views, TheInboxKeepsItsSelectionWhenAnEarlierItemGoes) {
  model_.show(View::inbox);
  model_.inbox = {{.stage = "a"}, {.stage = "b"}, {.stage = "c"}};
  model_.row = 1;
  model_.merge(std::vector<protocol::InboxItem>{{.stage = "b"}, {.stage = "c"}});
  EXPECT_EQ(model_.subject().stage, "b");
}

TEST_F(Views, TheStageFormGivesBackTheKeysThatItWasGiven) {
  for (const protocol::Keys& keys :
       {protocol::Keys{{"run", "make"}, {"alongside", "a"}, {"timeout", "5m"}},
        {{"instruction", "Fix"}, {"agent", "codex"}, {"after", "a, b"}, {"approval", "true"}}}) {
    Form::Values values;
    for (const Field& field : stage_fields(model_, "x", keys)) values[field.key] = field.value;
    protocol::Keys given = stage_keys(values);
    std::erase_if(given, [](const auto& entry) { return entry.second.empty(); });
    EXPECT_EQ(given, keys);
  }
}

TEST(Tiles, AreSquareAndNeverTooSmall) {
  EXPECT_EQ(tile(9, {172, 48}), (Tiling{3, 3}));
  EXPECT_EQ(tile(2, {172, 48}), (Tiling{2, 1}));
  EXPECT_EQ(tile(40, {172, 48}), (Tiling{3, 4}));
  EXPECT_EQ(tile(9, {80, 22}), (Tiling{1, 2}));
  EXPECT_EQ(terminal_size({1, 1}, true), (screen::Size{50, 20}));
}

TEST(Cards, AWideWaveTakesSeveralRows) {
  const auto rows = card_rows({stage("a", 0), stage("b", 1), stage("c", 0), stage("d", 0)}, 2);
  EXPECT_EQ(rows, (std::vector<CardRow>{{0, 2}, {3}, {1}}));
  EXPECT_EQ(neighbour(rows, 2, 1, 0), 3);
  EXPECT_EQ(neighbour(rows, 0, 0, 1), 2);
}

TEST(Actions, HaveRealKeysAndNamesForTheirHints) {
  for (const Action& action : actions()) {
    for (const std::string_view name : split(action.keys, ' ')) EXPECT_TRUE(name.empty() || key_named(name)) << name;
    EXPECT_TRUE(action.is_hinted == never || !action.hint.empty()) << action.keys;
    EXPECT_TRUE(!action.keys.empty() || action.in_palette) << action.title;
  }
}

}  // namespace
}  // namespace segue::tui
