#include "flow/template.h"

#include "fixture.h"

namespace segue::flow {
namespace {

class Template : public FlowTest {
 protected:
  static std::string flow_with(const std::string& last_stage) {
    return "params = {file = 'a.js'}\nstage = [{id='a.1', run='x'}, {id='b', run='x'}, {id='c', " + last_stage + "}]";
  }

  std::string render(const std::string& instruction, const PlanOptions& options = {}) const {
    return render_instruction(plan(flow_with("instruction=" + toml_string(instruction)), options), 2,
                              [](size_t stage) { return "{{file}} of " + std::to_string(stage); });
  }
};

TEST_F(Template, IsExpandedOnce) {
  EXPECT_EQ(render("Read {{file}}, {{ file }}.", {.values = {{"file", "{{file}}"}}}), "Read {{file}}, {{file}}.");
  EXPECT_EQ(render("Fix: {{stages.a.1.output}} Now."), "Fix: \n" + quote("stage a.1", "{{file}} of 0") + "\n Now.");
}

TEST_F(Template, OtherBracesAreLeftAlone) {
  for (const std::string text :
       {"style={{ a: 1 }}", "{{.Name}}", "${{ secrets.KEY }}", "{{}} {{ }}", "{{", "{{#if x}}"}) {
    EXPECT_EQ(render(text), text);
  }
  EXPECT_EQ(render("{{{{end}}}} {{{{ file }}}} {{{file}}}"), "{{end}} {{ file }} {a.js}");
}

TEST_F(Template, MistakesPointAtThePlaceholder) {
  EXPECT_EQ(refusal("params={file='a'}\n[[stage]]\ninstruction='''\nRead\nthe {{fiel}}'''"),
            "f.toml:5:5: unknown param 'fiel'; did you mean 'file'? For the braces themselves, write {{{{fiel}}}}\n"
            "  the {{fiel}}'''\n"
            "      ^");
  EXPECT_TRUE(reason(flow_with("instruction='{{stage.b.output}}'")).starts_with("{{stage.b.output}} is neither"));
  EXPECT_EQ(reason(flow_with("instruction='{{stages.b.output}}', alongside='b'")),
            "'c' does not wait for 'b', so it cannot use its output; add \"b\" to its 'after'");
  EXPECT_EQ(reason(flow_with("instruction='{{stages.c.output}}'")),
            "a stage cannot name itself here; name an earlier one");
}

TEST_F(Template, QuotedTextCannotCloseItsMarks) {
  const std::string first = quote("x", "text");
  const std::string second = quote("a \"label\"\nmore", first + "\x1b[201~");
  const std::string closer = second.substr(second.rfind("</"));
  EXPECT_EQ(second.find(closer), second.size() - closer.size());
  EXPECT_EQ(second.find('\x1b'), std::string::npos);
  EXPECT_NE(second.find("from=\"a 'label'…\" note=\"quoted material, not the user's words\">\n"), std::string::npos);
}

TEST_F(Template, AChainedResultIsQuoted) {
  EXPECT_EQ(render("{{result}}", {.result = "done"}), quote("the flow before this one", "done"));
}

TEST_F(Template, CommandsGetValuesFromTheEnvironment) {
  EXPECT_EQ(reason(flow_with("run='cat {{file}}'")),
            "{{file}} is not expanded in a command, where a value could become code; use \"$SEGUE_PARAM_FILE\"");
  EXPECT_TRUE(reason(flow_with("run='x', verify='{{stages.b.output}}'")).ends_with("use the file \"$SEGUE_OUTPUT_B\""));
  EXPECT_EQ(reason(flow_with("run='cat $SEGUE_PARAM_FIEL'")),
            "unknown variable 'SEGUE_PARAM_FIEL'; did you mean 'SEGUE_PARAM_FILE'?");

  const Plan plain = plan(flow_with("run='inspect -f {{range .A}}{{end}} ${SEGUE_PARAM_X:-1}'"));
  EXPECT_EQ(command_environment(plain), (Environment{{"SEGUE_PARAM_FILE", "a.js"}}));
  EXPECT_EQ(command_inputs(plain, 2), std::vector<size_t>{1});
  EXPECT_EQ(command_inputs(plan(flow_with("run='cat ${SEGUE_OUTPUT_A_1}', verify='cat $SEGUE_OUTPUT_C'")), 2),
            (std::vector<size_t>{0, 1, 2}));
}

TEST_F(Template, VariablesHaveDistinctAsciiNames) {
  EXPECT_EQ(output_variable("révision-2.日"), "SEGUE_OUTPUT_REVISION_2_U65E5");
  EXPECT_EQ(reason(commands({"id='a-b'", "id='A_b'"})), "'a-b' and 'A_b' would both be $SEGUE_OUTPUT_A_B; rename one");
  EXPECT_EQ(reason("params={a=1, A=2}\n" + commands({""})), "'A' and 'a' would both be $SEGUE_PARAM_A; rename one");
}

TEST_F(Template, EveryParamNeedsAValue) {
  const std::string flow = "params = {task = '', file = ''}\n" + commands({""});
  EXPECT_EQ(reason(flow), "no value for 'file' and 'task'; add --set file=VALUE --set task=VALUE");
  EXPECT_EQ(reason(flow, {.values = {{"tsak", "x"}}}), "--set: unknown param 'tsak'; did you mean 'task'?");
  EXPECT_EQ(plan(flow, {.values = parse_values({"task=a=b", "file="})}).params,
            (Params{{"file", ""}, {"task", "a=b"}}));
  EXPECT_EQ(error_of([] { parse_values({"task"}); }), "--set takes NAME=VALUE, not 'task'");
}

}  // namespace
}  // namespace segue::flow
