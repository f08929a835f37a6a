#include "flow/edit.h"

#include "fixture.h"

namespace segue::flow {
namespace {

class Edit : public FlowTest {
 protected:
  std::string shape_of(const Flow& flow) const { return shape(make_plan({flow}, {}, library)); }

  const Flow chain = plan(commands({"", "", ""})).flow;
  const Flow diamond = plan(commands({"", "", "alongside=2", ""})).flow;
  const Stage added{.id = "x", .run = "true"};
};

TEST_F(Edit, AStageGoesIntoTheChain) {
  EXPECT_EQ(shape_of(add_stage({}, {.run = "true"})), "1");
  EXPECT_EQ(shape_of(add_stage(chain, added)), "1 2<1 3<2 x<3");
  EXPECT_EQ(shape_of(add_stage(chain, added, {Where::standalone})), "1 2<1 3<2 x");
  EXPECT_EQ(shape_of(add_stage(chain, added, {Where::before, "1"})), "x 1<x 2<1 3<2");
  EXPECT_EQ(shape_of(add_stage(chain, added, {Where::alongside, "2"})), "1 2<1 x<1 3<2,x");
  EXPECT_EQ(shape_of(add_stage(diamond, added, {Where::after, "2"})), "1 2<1 3<1 x<2,3 4<x");
  EXPECT_EQ(shape_of(add_stage(diamond, added, {Where::before, "3"})), "1 x<1 2<x 3<x 4<2,3");
}

TEST_F(Edit, OnlyWhatDiffersFromTheDefaultIsWritten) {
  const Flow edited = add_stage(diamond, added, {Where::after, "1"});
  EXPECT_EQ(edited.stages[1], added);
  EXPECT_EQ(remove_stage(edited, "x"), diamond);
  const Flow with_standalone = add_stage(chain, added, {Where::standalone});
  EXPECT_EQ(shape_of(add_stage(with_standalone, {.run = "true"}, {Where::after, "3"})), "1 2<1 3<2 5<3 x");
}

TEST_F(Edit, IdsStayWhateverMoves) {
  EXPECT_EQ(shape_of(move_stage(chain, "3", {Where::before, "1"})), "3 1<3 2<1");
  EXPECT_EQ(shape_of(move_stage(diamond, "2", {Where::end})), "1 3<1 4<3 2<4");
  EXPECT_EQ(next_id(remove_stage(chain, "1")), "4");
  EXPECT_EQ(replace_stage(chain, "2", {.run = "other"}).stages[1], (Stage{.id = "2", .run = "other"}));
  EXPECT_EQ(error_of([&] { replace_stage(chain, "2", added); }),
            "the id '2' cannot change; add a new stage and remove this one");
  EXPECT_EQ(error_of([&] { add_stage(chain, {.id = "2"}); }), "there is already a stage '2'; choose another id");
}

TEST_F(Edit, RemovingMendsReferencesOrRefuses) {
  EXPECT_EQ(shape_of(remove_stage(diamond, "2")), "1 3<1 4<3");
  const Flow linked = plan(commands({"", "terminal=1", "after=2, terminal=2, verify='cat $SEGUE_OUTPUT_1'"})).flow;
  EXPECT_EQ(terminals(make_plan({remove_stage(linked, "2")}, {}, library)), "1 3=1");
  EXPECT_EQ(error_of([&] { remove_stage(linked, "1"); }),
            "stage '3' uses the output of '1'; edit or remove that stage first");
}

}  // namespace
}  // namespace segue::flow
