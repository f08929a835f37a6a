#include "fixture.h"
#include "flow/json.h"
#include "flow/keys.h"
#include "flow/limits.h"

namespace segue::flow {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using FlowFile = FlowTest;

TEST_F(FlowFile, AnUnknownKeyShowsTheNearest) {
  EXPECT_EQ(refusal("[[stage]]\n\tinstrution = 'x'\n"),
            "f.toml:2:2: unknown key 'instrution'; did you mean 'instruction'?\n"
            "   instrution = 'x'\n"
            "   ^");
  EXPECT_EQ(reason("[[stages]]\nrun='x'"), "unknown key 'stages'; did you mean 'stage'?");
  EXPECT_EQ(reason(commands({"depends_on=[]"})), "unknown key 'depends_on'; did you mean 'after'?");
  EXPECT_EQ(reason("verify='x'"), "'verify' belongs to a stage; put it below a [[stage]] line");
  EXPECT_EQ(reason("[on_close]\nzzz=1"), "unknown key 'zzz'; choose from notify, run, flow");
}

TEST_F(FlowFile, TheCaretAllowsForWideAndAccentedLetters) {
  EXPECT_EQ(refusal("name='é'\nstage=[{run='é日', approval='yes'}]"),
            "f.toml:2:28: 'approval' must be true or false, with no quotes, not text\n"
            "  stage=[{run='é日', approval='yes'}]\n"
            "                              ^");
}

TEST_F(FlowFile, BadValuesSayWhatIsWanted) {
  EXPECT_EQ(reason(commands({"timeout=20"})),
            R"('timeout' must be a length of time with its unit, such as "90s", "20m" or "1h30m")");
  EXPECT_EQ(reason(commands({"retries=-1"})), "'retries' must be a whole number from 0 to 100");
  EXPECT_EQ(reason(commands({"permissions='readonly'"})), "unknown permissions 'readonly'; did you mean 'read-only'?");
  EXPECT_EQ(reason(commands({"model='--yolo'"})), "'model' cannot start with '-', or hold a quote or a backslash");
  EXPECT_EQ(reason(commands({"waits_for={project='p', flow='f'}"})), "'waits_for' needs 'stage'");
  EXPECT_EQ(reason(commands({R"(until="\bok")"})),
            "in double quotes \\b is a backspace; put the pattern in 'single quotes'");
  EXPECT_EQ(reason("[[stage]]\nrun=['a']"), "'run' must be text in quotes, not a list");
  EXPECT_EQ(reason("[[stage]]\nrun=\"a\\u0000\""), "'run' must be UTF-8 text with no NUL");
  EXPECT_EQ(refusal("[[stage]]\nrun='x'\nuntil='a)b'"),
            "f.toml:3:9: 'until' is a bad pattern: unmatched closing parenthesis\n  until='a)b'\n          ^");
}

TEST_F(FlowFile, BadTomlGetsAdvice) {
  EXPECT_EQ(reason("name = hello"), "not valid TOML: could not determine value type; text goes in straight \"quotes\"");
  EXPECT_EQ(
      reason(R"(name = "\d")"),
      "not valid TOML: unknown escape sequence '\\d'; write a backslash twice, or put the text in 'single quotes'");
  EXPECT_EQ(refusal("name = 'a'\n# caf\xE9\n"),
            "f.toml:2:6: this is not UTF-8 text; save the file as UTF-8\n  # caf\uFFFD\n       ^");
  EXPECT_EQ(refusal("\xFF\xFEn\0"s), "f.toml: this file is UTF-16 or UTF-32; save it as UTF-8");
  EXPECT_EQ(reason(""), "this flow has no stages; add one as [[stage]], with an 'instruction' or a 'run'");
}

TEST_F(FlowFile, CommonSlipsAreNamed) {
  const std::vector<std::pair<std::string, std::string>> slips{
      {"name\u00A0= 'a'", "no-break space"},
      {"```toml\n", "Markdown fence"},
      {"name: a", "key = value"},
      {"[stage]\n[stage]", "double brackets"},
      {"run = 'a'\nrun = 'b'", "next stage"},
      {R"(run = "echo "a"")", "'single quotes'"},
      {"run = \"a\nb\"", "triple quotes"},
      {"timeout = 20m", "straight \"quotes\""},
      {"run = test", "straight \"quotes\""},
      {"run = npm", "straight \"quotes\""},
  };
  for (const auto& [text, advice] : slips) EXPECT_NE(reason(text).find(advice), std::string::npos) << reason(text);
}

TEST_F(FlowFile, LineEndsAndAByteOrderMarkMakeNoDifference) {
  const Flow plain = parse_flow("[[stage]]\nrun = '''\na\nb\n'''\n", "f.toml").flow;
  EXPECT_EQ(plain.stages[0].run, "a\nb\n");
  EXPECT_EQ(parse_flow("\xEF\xBB\xBF[[stage]]\r\nrun = '''\r\na\r\nb\r\n'''\r\n", "f.toml").flow, plain);
  EXPECT_EQ(parse_flow("[[stage]]\rrun = '''\ra\rb\r'''\r", "f.toml").flow, plain);
}

TEST_F(FlowFile, TakesWhatPeopleType) {
  const Plan typed = plan(commands({"id=10", "id='révision.2', after=10", "after=[10, 'révision.2'], verify=false"}) +
                          "[params]\nversion = 3.10\ncount = 1_000\nfast = true\nday = 2027-01-02");
  EXPECT_EQ(shape(typed), "10 révision.2<10 3<10,révision.2");
  EXPECT_EQ(typed.params, (Params{{"version", "3.10"}, {"count", "1000"}, {"fast", "true"}, {"day", "2027-01-02"}}));
  EXPECT_EQ(typed.flow.name, "f");
  EXPECT_EQ(shape(plan("[stage]\nrun='x'")), "1");
}

TEST_F(FlowFile, IdsAreSafeAsFileNamesAndWords) {
  for (const std::string id : {"", "a b", "a/b", "..", "-x", "$a"}) {
    EXPECT_TRUE(reason(commands({"id='" + id + "'"})).starts_with("'" + id + "' cannot be an id")) << id;
  }
  EXPECT_EQ(reason(commands({"id='new'"})), "'new' cannot be an id, since terminal = \"new\" means a new terminal");
  EXPECT_EQ(reason(commands({"id=2", ""})), "stages 1 and 2 both have the id '2'; give one another");
}

TEST_F(FlowFile, LimitsAreStated) {
  EXPECT_EQ(reason("[[stage]]\nrun='" + std::string(max_text_size + 1, 'x') + "'"),
            "'run' is longer than 256 KiB; put the text in a file and name that");
  EXPECT_EQ(reason(commands(std::vector<std::string>(max_stages + 1))), "a flow can have 10000 stages; split this one");
  std::string deep = "a";
  for (int i = 0; i < 100'000; ++i) deep += i % 2 ? ".a" : " . 'a'";
  EXPECT_EQ(reason(deep + " = 1"), "a key can have 64 parts");
  EXPECT_EQ(reason("x = {" + deep + " = 1}"), "a key can have 64 parts");
  EXPECT_EQ(reason("# " + deep + "\n[[stage]]\nrun = \"\"\"\\\"\"\"" + std::string(999, '.') + "\"\"\""), "accepted");
}

TEST_F(FlowFile, IsWrittenTidily) {
  const std::string text = R"(name = "Fix"
agent = "claude"

[params]
file = "a.js"

[[stage]]
id = "fix"
permissions = "edit"
after = []
waits_for = { project = "api", flow = "Build", stage = "deploy" }
instruction = """
Fix "{{file}}".
"""
until = '\d+ passed'
verify = true
report = true
timeout = "1h30m"

[on_close]
notify = true
)";
  EXPECT_EQ(to_toml(parse_flow(text, "f.toml").flow), text);
}

TEST_F(FlowFile, TypedKeysGetTheSameChecks) {
  Stage stage;
  set_key(stage, "after", "a, b");
  set_key(stage, "timeout", "20 min");
  set_key(stage, "approval", "yes");
  set_key(stage, "verify", "true");
  set_key(stage, "waits_for", "../api:Release: 2:ship");
  EXPECT_EQ(stage, (Stage{.after = {{"a", "b"}},
                          .waits_for = Source{"../api", "Release: 2", "ship"},
                          .uses_check = true,
                          .approval = true,
                          .timeout = 20min}));
  set_key(stage, "after", "[]");
  EXPECT_EQ(get_key(stage, "after"), "[]");
  for (const KeyInfo& key : keys_of<Stage>()) set_key(stage, key.name, "");
  EXPECT_EQ(stage, Stage{});

  EXPECT_EQ(error_of([&] { set_key(stage, "retries", "2x"); }), "'retries' must be a whole number from 0 to 100");
  EXPECT_EQ(error_of([&] { set_key(stage, "waits_for", "a:b"); }), "'waits_for' must be PROJECT:FLOW:STAGE");
  EXPECT_EQ(error_of([&] { set_key(stage, "verfy", "x"); }), "unknown key 'verfy'; did you mean 'verify'?");
}

// Journals hold this text. If this test must change, old journals no longer read.
TEST_F(FlowFile, JsonKeysLast) {
  const std::string kept =
      R"({"chained":true,"flow":{"choice":{"agent":"codex"},"description":"d","name":"f","on_close":{"flow":"n",)"
      R"("notify":true,"run":"r"},"params":{"p":"1"},"stages":[{"choice":{"effort":"low","fallback":"claude",)"
      R"("model":"m","permissions":"read-only","role":"r"},"id":"a","instruction":"i","require_report":true,)"
      R"("retries":1,"uses_check":true},{"after":["a"],"alongside":"a","approval":true,"closes":true,"id":"b",)"
      R"("run":"x","terminal":"new","timeout":1000,"until":"u","verify":"v","waits_for":{"flow":"f","project":"p",)"
      R"("stage":"s"}}]},"params":{"p":"2"},"steps":[{"fallback":"claude","launch":{"agent":"codex","effort":"low",)"
      R"("model":"m","permissions":"edit","prompt":"p","role":"r"},"retries":1,"verify":"c","wants_diff":true},)"
      R"({"after":[0],"continues":0,"mentions":[0]}]})";
  EXPECT_EQ(to_json_text(from_json_text<Plan>(kept)), kept);
  EXPECT_EQ(from_json_text<Stage>(R"({"run":"x","later":1})"), Stage{.run = "x"});
  EXPECT_THROW(from_json_text<Stage>(R"({"run":1})"), UserError);
  EXPECT_THROW(from_json_text<Stage>("[]"), UserError);
}

}  // namespace
}  // namespace segue::flow
