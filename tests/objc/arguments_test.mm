// A message keeps every register that a calling convention passes values in.
#include "objc_support.hpp"

struct Corners {
  double left, top, right, bottom;
};

struct Span {
  long begin, end;
};

@interface Measurer : NSObject
@end

@implementation Measurer
- (Corners)shift:(Corners)corners by:(Corners)amounts {
  return {corners.left + amounts.left, corners.top + amounts.top, corners.right + amounts.right,
          corners.bottom + amounts.bottom};
}
- (Span)join:(Span)a with:(Span)b then:(Span)c andOnTheStack:(Span)d {
  return {a.begin + b.begin + c.begin + d.begin, a.end + b.end + c.end + d.end};
}
@end

@interface SubMeasurer : Measurer
@end

@implementation SubMeasurer
- (Corners)shift:(Corners)corners by:(Corners)amounts {
  return [super shift:[super shift:corners by:amounts] by:amounts];
}
@end

namespace {

using testing::FieldsAre;

TEST(Messages, CarryRecordsBeforeAndAfterTheyAreCached) {
  Measurer* measurer = [SubMeasurer new];
  for (int round = 0; round < 2; ++round) {
    const Corners corners = [measurer shift:{1, 2, 3, 4} by:{10, 20, 30, 40}];
    EXPECT_THAT(corners, FieldsAre(21, 42, 63, 84));
    const Span span = [measurer join:{1, 2}
                                with:{10, 20}
                                then:{100, 200}
                       andOnTheStack:{1000, 2000}];
    EXPECT_THAT(span, FieldsAre(1111, 2222));
  }
}

TEST(Messages, ToNilGiveRecordsOfZeros) {
  Measurer* none = nil;
  const Corners corners = [none shift:{1, 2, 3, 4} by:{5, 6, 7, 8}];
  EXPECT_THAT(corners, FieldsAre(0, 0, 0, 0));
  const Span span = [none join:{1, 2} with:{3, 4} then:{5, 6} andOnTheStack:{7, 8}];
  EXPECT_THAT(span, FieldsAre(0, 0));
}

}  // namespace
