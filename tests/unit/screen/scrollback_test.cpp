#include "screen/scrollback.h"

#include <gtest/gtest.h>

#include "base/text.h"
#include "pty/terminal.h"
#include "tests/unit/screen/row_text.h"

namespace segue::screen {
namespace {

using pty::MouseAction;
using pty::MouseButton;

constexpr Size size{.columns = 20, .rows = 4};
constexpr std::string_view output =
    "first\r\nan Error that runs over the edge\r\n日本\ttab\r\nsecond error\r\nthird\r\nfourth\r\n$ ";

Scrollback open(bool takes_keys) {
  pty::Terminal terminal(size);
  terminal.feed(output);
  Scrollback view({.screen = terminal.lines(terminal.screen_line(), 4),
                   .cursor = terminal.cursor().position,
                   .area = Frame(size).area()});
  view.prepend(terminal.lines(0, terminal.screen_line()));
  if (takes_keys) view.take_keys();
  return view;
}

/// What the last of these keys copies.
std::string copied_by(std::string_view keys) {
  Scrollback view = open(true);
  Scrollback::Outcome outcome;
  for (const std::string_view name : split(keys, ' ')) outcome = view.handle(*pty::parse_key(name));
  EXPECT_TRUE(outcome.leave) << keys;
  return outcome.copied;
}

std::string second_row(Scrollback& view) {
  Frame frame(size);
  view.draw(frame, frame.area(), true);
  return row_text(frame, 1);
}

TEST(Scrollback, CopiesLinesAsTheyWereWritten) {
  EXPECT_EQ(copied_by("g j V j j y"), "an Error that runs over the edge\n日本\ttab");
  EXPECT_EQ(copied_by("g l v $ Enter"), "irst");
  EXPECT_EQ(copied_by("g w w v w h h y"), "Error");
  EXPECT_EQ(copied_by("g v Escape q"), "");
}

TEST(Scrollback, SearchesUpwardAndGoesRound) {
  EXPECT_EQ(copied_by("/ e r r Enter v $ y"), "error");
  EXPECT_EQ(copied_by("/ e r r Enter n v l y"), "Er");
  EXPECT_EQ(copied_by("/ e r r Enter n n v l y"), "er");
  EXPECT_EQ(copied_by("/ e r r Enter N v l y"), "Er");
  EXPECT_EQ(copied_by("/ E r x BSpace Enter v l y"), "Er");
  EXPECT_EQ(copied_by("/ o v e r Enter v w y"), "over t");
  EXPECT_EQ(copied_by("/ f i r Escape V y"), "$");
  EXPECT_EQ(copied_by("/ z z Enter n V y"), "$");
}

TEST(Scrollback, TheWheelLeavesAtTheBottomAndTypingGoesToTheProgram) {
  Scrollback view = open(false);
  EXPECT_FALSE(view.handle(pty::Mouse{.button = MouseButton::wheel_up}).leave);
  EXPECT_EQ(second_row(view), "ver the edge");
  EXPECT_TRUE(view.handle(pty::Mouse{.button = MouseButton::wheel_down}).leave);
  EXPECT_TRUE(view.handle(pty::Key{'q'}).pass_on);
  EXPECT_FALSE(view.handle(pty::Key{pty::key::escape}).pass_on);
}

TEST(Scrollback, ADragCopiesOnRelease) {
  Scrollback view = open(false);
  view.handle(pty::Mouse{.position = {0, 7}});
  view.handle(pty::Mouse{.action = MouseAction::move, .position = {1, 2}});
  const Scrollback::Outcome outcome = view.handle(pty::Mouse{.action = MouseAction::release, .position = {1, 2}});
  EXPECT_EQ(outcome.copied, "error\nthi");
  EXPECT_TRUE(outcome.leave);
}

}  // namespace
}  // namespace segue::screen
