#include "base/version.h"
#include "support.h"

namespace segue::pty {
namespace {

std::string report(const std::string& text) { return "\x1b]7501;" + text + "\a"; }

std::string ids(const Terminal& terminal) {
  std::string ids;
  for (const StatusReport& record : terminal.status_records()) ids += "[" + record.id + "]";
  return ids;
}

TEST(Queries, EachHasItsAnswer) {
  expect_all(replies, {{"\x1b[c", "\x1b[?62;22c"},
                       {"\x1b[>c", "\x1b[>1;10;0c"},
                       {"\x1b[5n", "\x1b[0n"},
                       {"\r\n─\x1b[6n", "\x1b[2;2R"},
                       {"\x1b[2;3r\x1b[?6h\x1b[6n", "\x1b[1;1R"},
                       {"\x1b[?u\x1b[>5u\x1b[?u\x1b[=2;2u\x1b[?u\x1b[<u\x1b[?u", "\x1b[?0u\x1b[?5u\x1b[?7u\x1b[?0u"},
                       {"\x1b[>1u\x1b[?1049h\x1b[?u\x1b[?1049l\x1b[?u", "\x1b[?0u\x1b[?1u"},
                       {"\x1b[>4;2m\x1b[?4m", "\x1b[>4;2m"},
                       {"\x1b[?2026$p\x1b[?2026h\x1b[?2026$p", "\x1b[?2026;2$y\x1b[?2026;1$y"},
                       {"\x1b[?1016$p\x1b[8$p\x1b[?2027$p", "\x1b[?1016;0$y\x1b[8;0$y\x1b[?2027;3$y"},
                       {"\x1b[14t\x1b[16t\x1b[18t", "\x1b[4;64;80t\x1b[6;16;8t\x1b[8;4;10t"},
                       {"\x1b]11;?\a", "\x1b]11;rgb:0000/0000/0000\a"},
                       {"\x1b]4;196;?\x1b\\", "\x1b]4;196;rgb:ffff/0000/0000\x1b\\"},
                       {"\x1bP+q4d73\x1b\\", "\x1bP0+r\x1b\\"},
                       {"\x1b[4:3m\x1bP$qm\x1b\\", "\x1bP1$r0;4:3m\x1b\\"}});
  EXPECT_EQ(replies("\x1b[>0q"), "\x1bP>|Segue " + std::string(version()) + "\x1b\\");
}

TEST(Queries, AreAnsweredOnceAndInOrder) {
  Terminal terminal = fed("\x1b[?u\x1b]7501;?\a\x1b[c");
  EXPECT_EQ(terminal.take_replies(), "\x1b[?0u\x1b]7501;?\x1b\\\x1b[?62;22c");
  EXPECT_EQ(terminal.take_replies(), "");
  EXPECT_EQ(terminal.history_text(TextFormat::ansi), "");  // So a viewer that comes later has nothing to answer.
}

TEST(Queries, ReportTheColoursThatWereSet) {
  Terminal terminal;
  terminal.set_default_colours({Colour::rgb(1, 2, 3), Colour::rgb(255, 254, 253)});
  terminal.feed("\x1b]10;?;?\a");
  EXPECT_EQ(terminal.take_replies(), "\x1b]10;rgb:0101/0202/0303\a\x1b]11;rgb:ffff/fefe/fdfd\a");
}

TEST(Queries, NeverGiveBackTheClipboardOrTheTitle) {
  EXPECT_EQ(replies("\x1b]52;c;aGk=\a\x1b]52;c;?\a\x1b]2;rm x\a\x1b[21t\x1b[20t\x05"), "");
}

TEST(Alerts, AreCounted) {
  const Terminal terminal =
      fed("\a\a\x1b]9;first\a\x1b]777;notify;Build;done; ok\a\x1b]9;4;3\a\x1b]52;c;aGk=\a\x1b]52;c;?\a");
  EXPECT_EQ(terminal.alerts(), (Alerts{2, 2, "Build", "done; ok", 1, "hi"}));
}

TEST(Titles, AreCleanedAndStacked) {
  Terminal terminal = fed("\x1b]0;a\tb\x01\xFF\a\x1b[22;0t\x1b]2;vim\a");
  EXPECT_EQ(terminal.title(), "vim");
  terminal.feed("\x1b[23;0t");
  EXPECT_EQ(terminal.title(), "a b\uFFFD\uFFFD");
}

TEST(Directory, IsThePathOfTheUrl) {
  EXPECT_EQ(fed("\x1b]7;file://host/caf%C3%A9/a%20\a").directory(), "/café/a ");
  EXPECT_EQ(fed("\x1b]7;file:///a%1bb\a").directory(), "");
}

TEST(Status, AReportReplacesItsWholeRecord) {
  Terminal terminal = fed(report("state=blocked:kind=auth:progress=40:app=x:title=aGk:msg=aGk=:odd:new=1"));
  EXPECT_EQ(*terminal.program_status(),
            (StatusReport{ProgramState::blocked, "", BlockedOn::auth, 40, "x", "hi", "hi"}));
  terminal.feed(report("state=done:kind=auth:progress=40"));
  EXPECT_EQ(terminal.status_records(), std::vector{StatusReport{ProgramState::done}});
}

TEST(Status, BadReportsAreDiscarded) {
  for (const std::string& text :
       std::vector<std::string>{"state=odd", "app=x", "state=done:msg=*", "state=done:msg=Gw", "state=done:app=a\nb",
                                "state=done:x=" + repeated("y", 4096)}) {
    EXPECT_EQ(fed(report(text)).last_serial(), 0) << text;
  }
}

TEST(Status, ClearRemovesARecordAndThoseBelowIt) {
  Terminal terminal;
  for (const std::string id : {"", "a", "a/b", "ab"}) terminal.feed(report("state=idle:id=" + id));
  terminal.feed(report("state=clear:id=a"));
  EXPECT_EQ(ids(terminal), "[][ab]");
  terminal.feed(report("state=clear"));
  EXPECT_EQ(terminal.program_status(), nullptr);
  EXPECT_EQ(ids(terminal), "");
}

TEST(Status, APromptOrAnExitDropsUnfinishedWork) {
  const std::string reports = report("state=working") + report("state=blocked:id=b") + report("state=done:id=d");
  EXPECT_EQ(ids(fed(reports + "\x1b]133;A\a")), "[d]");
  EXPECT_EQ(ids(fed(reports + "\x1b" + "c")), "");
  Terminal terminal = fed(reports + "\x1b[?2026h");
  terminal.end_program();
  EXPECT_EQ(ids(terminal), "[d]");
  EXPECT_FALSE(terminal.modes().frame_open);
}

TEST(Status, TheProgramsOwnRecordOutlastsAFlood) {
  Terminal terminal = fed(report("state=working"));
  for (int i = 0; i < 300; ++i) terminal.feed(report("state=idle:id=" + std::to_string(i)));
  EXPECT_EQ(terminal.status_records().size(), 256);
  EXPECT_NE(terminal.program_status(), nullptr);
}

TEST(Signals, AreLoggedInOrder) {
  Terminal terminal = fed(report("state=working") + "\x1b]2;t\a\x1b]2;t\a\r\nab\x1b]133;D;3;id=7\a");
  EXPECT_EQ(
      terminal.signals_after(1),
      (std::vector<Signal>{{2, TitleChange{"t"}}, {3, ShellMark{ShellMark::Kind::finished, 3, "3;id=7", {1, 2}}}}));
  terminal.feed(repeated(report("state=idle"), 100));
  EXPECT_EQ(terminal.last_serial(), 103);
  EXPECT_EQ(terminal.signals_after(0).front().serial, 40);
}

}  // namespace
}  // namespace segue::pty
