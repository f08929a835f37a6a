#include <gtest/gtest.h>

#include "base/text.h"
#include "tui/widgets/editor.h"
#include "tui/widgets/form.h"
#include "tui/widgets/fuzzy.h"
#include "tui/widgets/keys.h"
#include "tui/widgets/wrap.h"

namespace segue::tui {
namespace {

using Rows = std::vector<std::string_view>;

template <class Widget>
void press(Widget& widget, std::string_view names) {
  for (const std::string_view name : split(names, ' ')) widget.press(key_named(name).value());
}

TEST(Wrap, BreaksAfterSpacesAndKeepsEveryByte) {
  EXPECT_EQ(wrap("one two three", 7), (Rows{"one two ", "three"}));
  EXPECT_EQ(wrap("abcdefgh", 3), (Rows{"abc", "def", "gh"}));
  EXPECT_EQ(wrap("a\n\nb\n", 5), (Rows{"a", "", "b", ""}));
  EXPECT_EQ(wrap("", 5), (Rows{""}));
}

TEST(Wrap, CountsColumnsAndAlwaysMovesOn) {
  EXPECT_EQ(wrap("日本語", 4), (Rows{"日本", "語"}));
  EXPECT_EQ(wrap("日本", -3), (Rows{"日", "本"}));
}

TEST(Fuzzy, RanksWholeThenRunsThenScatteredLetters) {
  EXPECT_GT(fuzzy_score("shop", "Shop"), fuzzy_score("shop", "shop-admin"));
  EXPECT_GT(fuzzy_score("cart", "src/cart.js"), fuzzy_score("cart", "src/descartes.js"));
  EXPECT_GT(fuzzy_score("cart", "src/descartes.js"), fuzzy_score("cart", "src/car_test.js"));
  EXPECT_TRUE(fuzzy_score("cart", "src/car_test.js"));
  EXPECT_FALSE(fuzzy_score("cart", "src/trac.js"));
}

TEST(Editor, MovesAndErasesByWholeGlyphs) {
  Editor editor("a👩‍👩‍👧é");
  press(editor, "Left BSpace x End y Home DC");
  EXPECT_EQ(editor.text(), "xéy");
}

TEST(Editor, HasReadlinesWordAndLineKeys) {
  Editor editor("one two three");
  press(editor, "C-w M-b C-k");
  EXPECT_EQ(editor.text(), "one ");
  press(editor, "C-u BSpace DC C-w");
  EXPECT_EQ(editor.text(), "");
}

TEST(Editor, LeavesUpToItsFormOnTheFirstRow) {
  Editor editor("first\nsecond", true);
  press(editor, "Up !");
  EXPECT_EQ(editor.text(), "first!\nsecond");
  EXPECT_FALSE(editor.press({.code = pty::key::up}));
}

TEST(Editor, MakesAPasteHarmless) {
  Editor paragraph("", true), line;
  for (Editor* editor : {&paragraph, &line}) editor->insert("a\r\nb\rc\x1b[2J");
  EXPECT_EQ(paragraph.text(), "a\nb\nc\uFFFD[2J");
  EXPECT_EQ(line.text(), "a b c\uFFFD[2J");
}

/// A form, and whatever it opens over itself.
class FormTest : public testing::Test, public Desk {
 public:
  void open(std::shared_ptr<Overlay> overlay) override { overlays_.push_back(std::move(overlay)); }
  void list_files(std::function<void(const std::vector<std::string>&)> then) override {
    then({"README.md", "src/cart.js", "v1.2.md"});
  }
  std::optional<std::string> edit_outside(const std::string& text) override { return text + "\nedited"; }

  void press(const pty::Key& key) {
    const std::shared_ptr<Overlay> top = overlays_.empty() ? form_ : overlays_.back();
    top->press(key);
    std::erase_if(overlays_, [](const auto& overlay) { return overlay->closed(); });
  }

 protected:
  void keys(std::string_view names) { tui::press(*this, names); }

  int submitted_ = 0;
  std::vector<std::shared_ptr<Overlay>> overlays_;
  std::shared_ptr<Form> form_ = std::make_shared<Form>(
      *this, "Title", "save",
      std::vector<Field>{
          {.key = "text", .kind = Field::Kind::paragraph, .required = true},
          {.key = "agent", .kind = Field::Kind::choice, .options = {{"", "none"}, {"a", "claude"}, {"b", "codex"}}},
          {.key = "check",
           .kind = Field::Kind::open_choice,
           .options = {{"", "none"}, {"true", "the project's check"}}}},
      [this](const auto&) { ++submitted_; });
};

TEST_F(FormTest, WaitsForWhatIsRequired) {
  keys("Tab Enter");
  EXPECT_EQ(submitted_, 0);
  keys("x Enter");
  EXPECT_EQ(submitted_, 1);
  EXPECT_EQ(form_->value("text"), "x");
}

TEST_F(FormTest, ChoosesByArrowsOrByTyping) {
  keys("Tab Left");
  EXPECT_EQ(form_->value("agent"), "b");
  keys("c l Enter Tab m a k e Enter");
  EXPECT_EQ(form_->values(), (Form::Values{{"text", ""}, {"agent", "a"}, {"check", "make"}}));
  EXPECT_EQ(submitted_, 0);
}

TEST_F(FormTest, HashPicksAFileOrStaysText) {
  keys("# c a r t Enter Space # 1 2 Space C # Space # x Esc");
  EXPECT_EQ(form_->value("text"), "src/cart.js #12 C# #x");
}

TEST_F(FormTest, AnIssuesNumberPicksNoFile) {
  keys("# 1 2 Enter Space # 1 2 . Enter Space # v 1 Enter");
  EXPECT_EQ(form_->value("text"), "#12 #12. v1.2.md");
}

TEST_F(FormTest, TypedTextIsKeptAndCanBeEdited) {
  keys("BTab t s c Enter");
  EXPECT_EQ(form_->value("check"), "tsc");
  keys("Space Space - b Enter");
  EXPECT_EQ(form_->value("check"), "tsc -b");
  keys("t h e Enter");
  EXPECT_EQ(form_->value("check"), "true");
}

TEST_F(FormTest, TakesTheEditorsText) {
  keys("a C-j b C-o");
  EXPECT_EQ(form_->value("text"), "a\nb\nedited");
}

TEST_F(FormTest, AsksBeforeLosingWhatWasTyped) {
  keys("x Esc Enter Esc");
  EXPECT_FALSE(form_->closed());
  keys("Esc y");
  EXPECT_TRUE(form_->closed());
}

TEST_F(FormTest, CannotBeSentTwice) {
  keys("x");
  form_->set_busy(true);
  keys("Enter");
  EXPECT_EQ(submitted_, 0);
}

}  // namespace
}  // namespace segue::tui
