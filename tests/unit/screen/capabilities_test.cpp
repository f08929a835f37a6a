#include "screen/capabilities.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace segue::screen {
namespace {

using pty::Colour;

Colour shown(Colour colour, Colours colours) {
  return Capabilities{.colours = colours}.nearest({.foreground = colour}).foreground;
}

TEST(Capabilities, ComeFromTerminfoAndTheEnvironment) {
  EXPECT_EQ(Capabilities::detect({{"TERM", "vt100"}}).colours, Colours::none);
  EXPECT_EQ(Capabilities::detect({{"TERM", "xterm"}}).colours, Colours::eight);
  EXPECT_EQ(Capabilities::detect({{"TERM", "xterm-256color"}}).colours, Colours::palette);
  EXPECT_EQ(Capabilities::detect({{"TERM", "xterm"}, {"COLORTERM", "truecolor"}}).colours, Colours::rgb);
  EXPECT_EQ(Capabilities::detect({{"TERM", "not-in-terminfo"}}).colours, Colours::palette);
  EXPECT_FALSE(Capabilities::detect({{"TERM", "linux"}}).xterm);
  EXPECT_FALSE(Capabilities::detect({{"TERM", "xterm"}, {"LANG", "C.UTF-8"}, {"LC_ALL", "C"}}).unicode);
  EXPECT_THROW(Capabilities::detect({{"TERM", "dumb"}}), UserError);
}

TEST(Capabilities, ColoursFallBack) {
  const Colour orange = Colour::rgb(255, 135, 0);
  EXPECT_EQ(shown(orange, Colours::rgb), orange);
  EXPECT_EQ(shown(orange, Colours::palette), Colour::palette(208));
  EXPECT_EQ(shown(orange, Colours::sixteen), Colour::palette(11));
  EXPECT_EQ(shown(orange, Colours::eight), Colour::palette(3));
  EXPECT_EQ(shown(orange, Colours::none), Colour{});
  EXPECT_EQ(shown(Colour::palette(8), Colours::eight), Colour{});
  for (uint8_t index = 255; index >= 16; --index) {
    EXPECT_EQ(shown(pty::palette_rgb(index), Colours::palette), Colour::palette(index));
  }
}

TEST(Capabilities, UnderlineStylesWaitUntilTheTerminalIsKnown) {
  const pty::Style curly{.underline_colour = Colour::palette(1), .underline = pty::Underline::curly};
  Capabilities capabilities;
  EXPECT_EQ(capabilities.nearest(curly), pty::Style{.underline = pty::Underline::single});
  capabilities.learn("kitty(0.35.2)");
  EXPECT_EQ(capabilities.nearest(curly), curly);
}

}  // namespace
}  // namespace segue::screen
