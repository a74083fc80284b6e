#include <cmath>

#include "api/objc/bridge.hpp"
#include "api/objc/foundation/format.hpp"

namespace {

// Apple's values: the years 4001 and 1.
constexpr NSTimeInterval kDistantFuture = 63113904000;
constexpr NSTimeInterval kDistantPast = -63114076800;

}  // namespace

@implementation NSDate

+ (instancetype)dateAt:(NSTimeInterval)seconds {
  return [[[self alloc] initWithTimeIntervalSinceReferenceDate:seconds] autorelease];
}

+ (NSTimeInterval)timeIntervalSinceReferenceDate {
  return CFAbsoluteTimeGetCurrent();
}
+ (NSDate*)now {
  return [self date];
}
+ (NSDate*)distantFuture {
  return [self dateAt:kDistantFuture];
}
+ (NSDate*)distantPast {
  return [self dateAt:kDistantPast];
}
+ (instancetype)date {
  return [[self new] autorelease];
}
+ (instancetype)dateWithTimeIntervalSinceNow:(NSTimeInterval)seconds {
  return [self dateAt:CFAbsoluteTimeGetCurrent() + seconds];
}
+ (instancetype)dateWithTimeIntervalSince1970:(NSTimeInterval)seconds {
  return [self dateAt:seconds - NSTimeIntervalSince1970];
}

- (instancetype)init {
  return [self initWithTimeIntervalSinceReferenceDate:CFAbsoluteTimeGetCurrent()];
}

- (instancetype)initWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds {
  self = [super init];
  _timeIntervalSinceReferenceDate = seconds;
  return self;
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}
- (NSUInteger)hash {
  return std::hash<double>()(_timeIntervalSinceReferenceDate);
}
- (BOOL)isEqual:(id)other {
  return [other isKindOfClass:[NSDate class]] && [self timeIntervalSinceDate:other] == 0;
}

- (NSString*)description {
  const auto seconds = static_cast<time_t>(std::floor(self.timeIntervalSince1970));
  tm utc{};
  gmtime_r(&seconds, &utc);
  return ingot::api::stringOf(ingot::api::formatCalendarTime(utc) + " +0000");
}

- (NSTimeInterval)timeIntervalSince1970 {
  return _timeIntervalSinceReferenceDate + NSTimeIntervalSince1970;
}
- (NSTimeInterval)timeIntervalSinceNow {
  return _timeIntervalSinceReferenceDate - CFAbsoluteTimeGetCurrent();
}
- (NSTimeInterval)timeIntervalSinceDate:(NSDate*)other {
  return _timeIntervalSinceReferenceDate - other.timeIntervalSinceReferenceDate;
}
- (instancetype)dateByAddingTimeInterval:(NSTimeInterval)seconds {
  return [NSDate dateAt:_timeIntervalSinceReferenceDate + seconds];
}

- (NSComparisonResult)compare:(NSDate*)other {
  const NSTimeInterval difference = [self timeIntervalSinceDate:other];
  return static_cast<NSComparisonResult>((difference > 0) - (difference < 0));
}

@end
