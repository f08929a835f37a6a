#include "screen/decoder.h"

#include <gtest/gtest.h>

#include <random>

namespace segue::screen {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using Events = std::vector<Decoded>;

Events decode(std::string_view bytes) {
  Decoder decoder;
  Events events = decoder.feed(bytes);
  for (Decoded& event : decoder.give_up()) events.push_back(std::move(event));
  return events;
}

bool is_one_key(std::string_view bytes, std::string_view name) {
  const Events events = decode(bytes);
  return events.size() == 1 && is_key(std::get<pty::Key>(std::get<pty::InputEvent>(events[0])), name);
}

const std::vector<std::pair<std::string, std::string>> keys{{"a", "a"},
                                                            {"é", "é"},
                                                            {"😀", "😀"},
                                                            {"\r", "Enter"},
                                                            {"\n", "C-j"},
                                                            {"\0"s, "C-Space"},
                                                            {"\x7f", "BSpace"},
                                                            {"\x1c", "C-\\"},
                                                            {"\x1bx", "M-x"},
                                                            {"\x1b\r", "M-Enter"},
                                                            {"\x1b\x01", "C-M-a"},
                                                            {"\x1bé", "M-é"},
                                                            {"\x1b[A", "Up"},
                                                            {"\x1bOA", "Up"},
                                                            {"\x1b\x1b[A", "M-Up"},
                                                            {"\x1b[1;5D", "C-Left"},
                                                            {"\x1b[Z", "BTab"},
                                                            {"\x1b[5~", "PPage"},
                                                            {"\x1b[1~", "Home"},
                                                            {"\x1b[15;2~", "S-F5"},
                                                            {"\x1bOP", "F1"},
                                                            {"\x1b[[B", "F2"},
                                                            {"\x1b[27u", "Escape"},
                                                            {"\x1b[13;2u", "S-Enter"},
                                                            {"\x1b[32;5u", "C-Space"},
                                                            {"\x1b[99;133u", "C-c"},
                                                            {"\x1b[1089::99;5u", "C-c"},
                                                            {"\x1b[49:33;4u", "M-!"},
                                                            {"\x1b[27;2;13~", "S-Enter"},
                                                            {"\x1b[27;2;71~", "G"},
                                                            {"\x1b[27;2;63~", "?"},
                                                            {"\x1b[57414u", "Enter"}};

TEST(Decoder, ReadsKeysInEveryEncoding) {
  for (const auto& [bytes, name] : keys) EXPECT_TRUE(is_one_key(bytes, name)) << name;
  EXPECT_FALSE(is_one_key("g", "G"));
  EXPECT_FALSE(is_one_key("\x1b[13;2u", "Enter"));
}

TEST(Decoder, ReadsWhatTheEmulatorEncodes) {
  for (const pty::Modes modes : {pty::Modes{}, pty::Modes{.application_cursor = true}, pty::Modes{.kitty_flags = 1},
                                 pty::Modes{.kitty_flags = 15}, pty::Modes{.modify_other_keys = 2}}) {
    for (const char* name :
         {"Up", "Left", "Home", "End", "PPage", "NPage", "IC", "DC", "F1", "F3", "F4", "F5", "F12"}) {
      for (const std::string held : {"", "S-", "M-", "C-", "C-M-", "C-S-"}) {
        EXPECT_TRUE(is_one_key(pty::encode(*pty::parse_key(held + name), modes), held + name)) << held << name;
      }
    }
    for (const char* name :
         {"a",       "Z",   "é",   "Space", "Enter", "Tab", "BTab", "BSpace",  "Escape",   "C-a",  "C-j",
          "C-Space", "M-b", "M-B", "M-[",   "M-]",   "M-O", "M-P",  "M-Enter", "M-BSpace", "C-M-x"}) {
      EXPECT_TRUE(is_one_key(pty::encode(*pty::parse_key(name), modes), name)) << name;
    }
  }
}

TEST(Decoder, ReadsTheMouseAsItIsEncoded) {
  using pty::MouseAction, pty::MouseButton;
  for (const auto encoding : {pty::MouseEncoding::sgr, pty::MouseEncoding::legacy}) {
    for (const pty::Mouse mouse : {pty::Mouse{MouseAction::press, MouseButton::right, {3, 150}, pty::modifier::ctrl},
                                   pty::Mouse{MouseAction::release, MouseButton::left, {0, 0}},
                                   pty::Mouse{MouseAction::move, MouseButton::none, {7, 9}},
                                   pty::Mouse{MouseAction::press, MouseButton::wheel_down, {1, 2}}}) {
      const pty::Modes modes{.mouse = pty::MouseTracking::motion, .mouse_encoding = encoding};
      EXPECT_EQ(decode(pty::encode(mouse, modes)), Events{mouse});
    }
  }
}

constexpr std::string_view answers =
    "\x1b]10;rgb:0/0/0\a\x1b]11;rgb:ffff/8080/0000\x1b\\\x1b[?5u\x1b[?2026;2$y\x1bP>|foot(1.2)\x1b\\\x1b[?62;4c";

TEST(Decoder, AnswersAreNotKeys) {
  using To = Answer::To;
  EXPECT_EQ(decode(answers), (Events{Answer{To::foreground, pty::Colour::rgb(0, 0, 0)},
                                     Answer{To::background, pty::Colour::rgb(255, 128, 0)}, Answer{To::kitty_keys},
                                     Answer{To::synchronized_output}, Answer{.to = To::version, .text = "foot(1.2)"},
                                     Answer{To::attributes}}));
  EXPECT_EQ(decode("\x1b[?2026;0$y\x1b[>0;95;0c\x1b[12;40R\x1b]52;c;c2VjcmV0\a\x1b]11;rgb:12"), Events{});
}

TEST(Decoder, ALoneEscWaitsBrieflyAndOnlyWithoutKittyKeys) {
  Decoder decoder;
  EXPECT_EQ(decoder.patience(false), std::nullopt);
  EXPECT_EQ(decoder.feed("\x1b"), Events{});
  EXPECT_EQ(decoder.patience(false), 15ms);
  EXPECT_EQ(decoder.patience(true), 1s);
  const pty::Key escape{.code = pty::key::escape};
  EXPECT_EQ(decoder.give_up(), Events{escape});
  EXPECT_EQ(decode("\x1b\x1b"), (Events{escape, escape}));
  EXPECT_EQ(decode("\x1b\x1b[I"), (Events{escape, pty::Focus{}}));
}

TEST(Decoder, APasteIsTextWhateverItHolds) {
  EXPECT_EQ(decode("\x1b[200~a\r\x1b[A\x1b[201\0d\x1b[201~x"s),
            (Events{pty::Paste{"a\r\x1b[A\x1b[201\0d"s}, pty::Key{'x'}}));
}

TEST(Decoder, ALongPasteComesInPiecesOfWholeCharacters) {
  const std::string start(Decoder::max_paste - 1, 'a');
  EXPECT_EQ(decode("\x1b[200~" + start + "日本\x1b[201~"), (Events{pty::Paste{start}, pty::Paste{"日本"}}));
}

TEST(Decoder, SplitsChangeNothing) {
  std::vector<std::string> pieces{
      std::string(answers), "\x1b[<0;10;5M", "\x1b[200~", "\x1b[201~", "\x1b", "\x1b[", "\x1b]1", "\xe6\x97"};
  for (const auto& [bytes, name] : keys) pieces.push_back(bytes);
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    std::string bytes;
    for (int count = 0; count < 12; ++count) bytes += pieces[random() % pieces.size()];
    Decoder decoder;
    Events events;
    for (size_t at = 0, length = 0; at < bytes.size(); at += length) {
      length = 1 + random() % 5;
      for (Decoded& event : decoder.feed(bytes.substr(at, length))) events.push_back(std::move(event));
    }
    ASSERT_EQ(events, Decoder().feed(bytes)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace segue::screen
