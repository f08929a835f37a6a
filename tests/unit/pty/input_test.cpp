#include "support.h"

namespace segue::pty {
namespace {

/// Turns a key's name into its bytes, for a program that has sent `setup`.
auto keys_after(std::string_view setup) {
  return [modes = fed(setup).modes()](std::string_view name) { return encode(parse_key(name).value(), modes); };
}

TEST(Keys, Legacy) {
  expect_all(
      keys_after(""),
      {{"Enter", "\r"},       {"S-Enter", "\r"},      {"M-Enter", "\x1b\r"}, {"C-j", "\n"},      {"C-c", "\x03"},
       {"^C", "\x03"},        {"M-x", "\x1bx"},       {"C-M-x", "\x1b\x18"}, {"Escape", "\x1b"}, {"BSpace", "\x7F"},
       {"BTab", "\x1b[Z"},    {"C-Space", {"\0", 1}}, {"S-a", "A"},          {"é", "é"},         {"F1", "\x1bOP"},
       {"C-F3", "\x1b[1;5R"}, {"F17", "\x1b[15;2~"},  {"NPage", "\x1b[6~"},  {"KPEnter", "\r"},  {"C-/", "\x1F"}});
}

TEST(Keys, ModifyOtherKeys) {
  expect_all(keys_after("\x1b[>4;1m"), {{"S-Enter", "\x1b[27;2;13~"}, {"C-j", "\n"}, {"C-,", "\x1b[27;5;44~"}});
  expect_all(keys_after("\x1b[>4;2m"), {{"S-Enter", "\x1b[27;2;13~"},
                                        {"C-j", "\x1b[27;5;106~"},
                                        {"M-x", "\x1b[27;3;120~"},
                                        {"S-a", "A"},
                                        {"BTab", "\x1b[Z"},
                                        {"Escape", "\x1b"}});
}

TEST(Keys, Kitty) {
  expect_all(keys_after("\x1b[>1u"), {{"Enter", "\r"},
                                      {"S-Enter", "\x1b[13;2u"},
                                      {"C-j", "\x1b[106;5u"},
                                      {"M-x", "\x1b[120;3u"},
                                      {"Escape", "\x1b[27u"},
                                      {"A", "A"},
                                      {"BTab", "\x1b[9;2u"},
                                      {"Up", "\x1b[A"},
                                      {"F3", "\x1b[13~"},
                                      {"M-X", "\x1b[120;4u"},
                                      {"Space", " "},
                                      {"BSpace", "\x7F"}});
  expect_all(keys_after("\x1b[>5u"), {{"M-X", "\x1b[120:88;4u"}});
  expect_all(keys_after("\x1b[>24u"), {{"a", "\x1b[97;;97u"}, {"A", "\x1b[97;2;65u"}, {"Enter", "\x1b[13u"}});
}

TEST(Keys, ReleasesGoOnlyToAProgramThatAsked) {
  const Key release{.code = key::up, .action = KeyAction::release};
  EXPECT_EQ(fed("").encode(release), "");
  EXPECT_EQ(fed("\x1b[>1u").encode(release), "");
  EXPECT_EQ(fed("\x1b[>3u").encode(release), "\x1b[1;1:3A");
  EXPECT_EQ(fed("\x1b[>3u").encode(Key{.code = key::enter, .action = KeyAction::release}), "");
}

TEST(Keys, LocksAndTextFromAKittyTerminal) {
  EXPECT_EQ(fed("").encode(Key{'1', modifier::shift | modifier::num_lock, "!"}), "!");
  EXPECT_EQ(fed("").encode(Key{'c', modifier::super}), "");
  EXPECT_EQ(fed("").encode(Key{key::up, modifier::num_lock}), "\x1b[A");
  EXPECT_EQ(fed("\x1b[>1u").encode(Key{key::keypad_0, modifier::num_lock, "0"}), "0");
}

TEST(KeyNames, RoundTrip) {
  for (const char* name : {"Enter", "C-c", "M-x", "S-Enter", "C-M-S-Left", "F5", "Space", "BTab", "C--", "-", "語"}) {
    EXPECT_EQ(key_name(parse_key(name).value()), name);
  }
  EXPECT_EQ(parse_key("c-pgdn"), parse_key("C-NPage"));
  for (const char* name : {"", "C-", "hello", "F0", "F99", "\xFF"}) EXPECT_EQ(parse_key(name), std::nullopt) << name;
}

TEST(Mouse, GoesOnlyAsFarAsItIsTracked) {
  const Mouse wheel{.button = MouseButton::wheel_up, .position = {1, 2}};
  const Mouse drag{.action = MouseAction::move, .modifiers = modifier::ctrl};
  const Mouse release{.action = MouseAction::release, .button = MouseButton::right};
  EXPECT_EQ(fed("").encode(wheel), "");  // So the viewer scrolls its history.
  EXPECT_EQ(fed("\x1b[?1049;1007h").encode(wheel), "\x1b[A");
  EXPECT_EQ(fed("\x1b[?1000;1006h").encode(wheel), "\x1b[<64;3;2M");
  EXPECT_EQ(fed("\x1b[?1000;1006h").encode(drag), "");
  EXPECT_EQ(fed("\x1b[?1002;1006h").encode(drag), "\x1b[<48;1;1M");
  EXPECT_EQ(fed("\x1b[?1000;1006h").encode(release), "\x1b[<2;1;1m");
  EXPECT_EQ(fed("\x1b[?1000h").encode(release), "\x1b[M#!!");
}

TEST(Paste, CannotCloseItsOwnBracket) {
  EXPECT_EQ(fed("\x1b[?2004h").encode(Paste{"a\x1b[201~\u009B201~\x03\tb\n"}), "\x1b[200~a[201~201~\tb\n\x1b[201~");
  EXPECT_EQ(fed("").encode(Paste{"a\r\nb\n"}), "a\rb\r");
}

TEST(Focus, IsReportedOnRequest) {
  EXPECT_EQ(fed("").encode(Focus{true}), "");
  EXPECT_EQ(fed("\x1b[?1004h").encode(Focus{false}), "\x1b[O");
}

}  // namespace
}  // namespace segue::pty
