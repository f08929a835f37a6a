#include <gtest/gtest.h>

#include "protocol/pane.h"

namespace segue::protocol::pane {
namespace {

template <class Message>
std::string packed(const Message& message) {
  Packer out;
  pack(out, message);
  return out.bytes();
}

News unpacked(std::string_view bytes) {
  Unpacker in(bytes);
  return unpack_news(in);
}

TEST(PaneMessages, InputArrivesAsItWasSent) {
  for (const pty::InputEvent& event : std::initializer_list<pty::InputEvent>{
           pty::Key{U'é', pty::modifier::alt, "É", pty::KeyAction::repeat}, pty::Paste{"a\nb"}, pty::Focus{false},
           pty::Mouse{pty::MouseAction::move, pty::MouseButton::right, {3, 400}, pty::modifier::ctrl}}) {
    const std::string bytes = packed(Input{7, "t1", event});
    Unpacker in(bytes);
    EXPECT_EQ(std::get<Input>(unpack_order(in)).event, event);
    EXPECT_TRUE(in.empty());
  }
}

TEST(PaneMessages, WhatIsCutShortOrOutOfRangeIsMalformed) {
  const std::string whole = packed(Update{.title = "title", .rows = {{.index = 23, .line = "text"}}});
  EXPECT_EQ(std::get<Update>(unpacked(whole)).rows.at(0).line, "text");
  for (size_t length = 0; length < whole.size(); ++length) EXPECT_THROW(unpacked(whole.substr(0, length)), Malformed);
  EXPECT_THROW(unpacked(packed(Update{.rows = {{.index = 24}}})), Malformed);
  EXPECT_THROW(unpacked(packed(Update{.rows = {{.moved_from = -1}}})), Malformed);
  EXPECT_THROW(unpacked(packed(Update{.state = {.size = {0, 0}}})), Malformed);
}

}  // namespace
}  // namespace segue::protocol::pane
