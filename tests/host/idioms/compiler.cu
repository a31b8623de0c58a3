// What the host's compiler decides otherwise than Clang's device side would.
#include "idiom.h"

#include <cfloat>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#if defined(__clang__)
#define VENDOR 1
#else
#define VENDOR 2
#endif
IDIOM(vendorMacro) { LAUNCH(VENDOR); }
IDIOM(versionInCode) { LAUNCH(__GNUC__ * 100 + __GNUC_MINOR__); }

#ifdef __GNUC__
constexpr int gnuLike = 3;
#else
constexpr int gnuLike = 4;
#endif
IDIOM(definedInBoth) { KNOWN(gnuLike); }

#if defined(_WIN32) || defined(__MY_OWN_SWITCH__)
enum { platform = 1 };
#else
enum { platform = 2 };
#endif
IDIOM(definedInNeither) { KNOWN(platform); }

#define COMPILER_VERSION (__GNUC__ * 10000)
#if COMPILER_VERSION > 70000
typedef double Wide;
#else
typedef float Wide;
#endif
IDIOM(versionThroughMacro) { LAUNCH(sizeof(Wide)); }

#if __has_include(<quadmath.h>) && __has_include(<ssp/ssp.h>) || __has_include(<__stddef_null.h>)
static int headerWidth() { return 8; }
#else
static int headerWidth() { return 16; }
#endif
IDIOM(hasInclude) { LAUNCH(headerWidth()); }

#if __has_builtin(__builtin_assume)
const int assumes = 1;
#else
const int assumes = 0;
#endif
IDIOM(hasBuiltin) { LAUNCH(assumes); }

#if __has_cpp_attribute(clang::fallthrough)
const int attributed = 1;
#else
const int attributed = 0;
#endif
IDIOM(hasAttribute) { LAUNCH(attributed); }

#ifdef __AVX2__
constexpr int vectorLanes = 8;
#else
constexpr int vectorLanes = 4;
#endif
IDIOM(instructionSet) { LAUNCH(vectorLanes); }

#ifdef __OPTIMIZE__
constexpr int unrolled = 4;
#else
constexpr int unrolled = 1;
#endif
IDIOM(optimised) { LAUNCH(unrolled); }

#if __GNUC_PREREQ(7, 0)
constexpr int modern = 1;
#else
constexpr int modern = 0;
#endif
IDIOM(systemMacroOverVersion) { LAUNCH(modern); }
IDIOM(nvccBuild) { LAUNCH(__CUDACC_VER_BUILD__); }
IDIOM(nvccMajor) { KNOWN(__CUDACC_VER_MAJOR__); }
IDIOM(featureMacro) { LAUNCH(__cpp_constexpr + __cpp_deduction_guides); }
IDIOM(abiVersion) { LAUNCH(__GXX_ABI_VERSION); }
IDIOM(standard) { KNOWN(__cplusplus); }
IDIOM(biggestAlignment) { LAUNCH(__BIGGEST_ALIGNMENT__); }
IDIOM(newAlignment) { LAUNCH(__STDCPP_DEFAULT_NEW_ALIGNMENT__); }
IDIOM(versionText) { LAUNCH(sizeof(__VERSION__) + strlen(__VERSION__)); }
IDIOM(prettyFunction) { LAUNCH(sizeof(__PRETTY_FUNCTION__)); }
IDIOM(counter) { LAUNCH(__COUNTER__); }
IDIOM(expected) { int n = 4; KNOWN(__builtin_expect(n > 2, 0) ? 64 : 32); }
IDIOM(constantP) { int n = 4; LAUNCH(__builtin_constant_p(n)); }

IDIOM(statementUnderVendor) {
  int n = 1;
#ifndef __clang__
  n = 64;
#endif
  LAUNCH(n);
}

IDIOM(longDouble) { LAUNCH(sizeof(long double)); }
struct Precise { char tag; long double sum; int count; };
IDIOM(structWithLongDouble) { LAUNCH(sizeof(Precise)); }
IDIOM(offsetPastLongDouble) { LAUNCH(offsetof(Precise, count)); }
enum { preciseBytes = sizeof(Precise) };
IDIOM(sizeInEnum) { LAUNCH(preciseBytes); }
template <class T> constexpr int perLine() { return 128 / sizeof(T); }
IDIOM(sizeInTemplate) { LAUNCH(perLine<Precise>()); }
template <class T> struct Traits { enum { bytes = sizeof(T) }; };
IDIOM(sizeInTemplateEnum) { LAUNCH(Traits<Precise>::bytes); }
IDIOM(sizeInArrayBound) { char room[sizeof(Precise)]; LAUNCH(sizeof room); }
IDIOM(maxAlign) { LAUNCH(alignof(std::max_align_t)); }
IDIOM(longDoubleDigits) { LAUNCH(std::numeric_limits<long double>::digits + LDBL_DIG); }
IDIOM(longDoubleLiteral) { constexpr int same = 0.1L == 0.1; LAUNCH(same); }
IDIOM(sizeOfLiteral) { LAUNCH(sizeof(1.0L)); }
IDIOM(vaList) { LAUNCH(sizeof(va_list)); }
IDIOM(wideChar) { KNOWN(sizeof(wchar_t) + 10 * (wchar_t(-1) < 0)); }
IDIOM(plainChar) { char c = 200; KNOWN(c); }
IDIOM(fastIntegers) { KNOWN(sizeof(int_fast16_t) + 10 * sizeof(uint_fast32_t)); }
IDIOM(int128) { LAUNCH(alignof(__int128)); }
IDIOM(strideOfPrecise) { Precise *p; cudaMalloc(&p, 4096); POINTER(p + 3); }
IDIOM(memberOfPrecise) { Precise *p; cudaMalloc(&p, 4096); POINTER(&p->count); }
IDIOM(closureSize) { char c = 1; double d = 2; auto f = [=] { return c + d; }; LAUNCH(sizeof f); }

struct Sided {
  int always;
#ifndef __CUDA_ARCH__
  double onHost;
#endif
};
IDIOM(memberOnHostOnly) { LAUNCH(sizeof(Sided)); }

#pragma pack(push, 2)
struct Packed { char c; double d; };
#pragma pack(pop)
IDIOM(packed) { KNOWN(sizeof(Packed)); }

struct Counted {
  int copies = 0;
  Counted() = default;
  Counted(const Counted &other) : copies(other.copies + 1) {}
};
static Counted named() { Counted made; return made; }
IDIOM(namedReturn) { LAUNCH(named().copies); }
static Counted either(bool first) { Counted a, b; if (first) return a; return b; }
IDIOM(twoNamedReturns) { LAUNCH(either(true).copies); }
static Counted passedOn(Counted given) { return given; }
IDIOM(returnedParameter) { KNOWN(passedOn(Counted()).copies); }
IDIOM(guaranteedElision) { Counted made = Counted(Counted()); KNOWN(made.copies); }

static int moves;
struct Moved { int size = 7; Moved() = default; Moved(Moved &&other) : size(other.size) { ++moves; } };
static Moved makeMoved() { Moved made; return made; }
IDIOM(moveCountsInGlobal) { Moved made = makeMoved(); LAUNCH(moves); }
IDIOM(elisionKeepsMembers) { KNOWN(makeMoved().size); }

struct Inline { int room = 1, *at = &room; };
struct Large : Inline { long rest[8]; };
static Large makeLarge() { Large made; return made; }
IDIOM(pointsIntoItself) { Large made = makeLarge(); *made.at = 5; LAUNCH(made.room); }

static int alive;
struct Tracked { Tracked() { ++alive; } Tracked(const Tracked &) { ++alive; } ~Tracked() { --alive; } };
static Tracked makeTracked() { Tracked made; return made; }
IDIOM(elidedDestructor) { Tracked kept = makeTracked(); LAUNCH(alive); }
static int takeTracked(Tracked) { return 0; }
IDIOM(parameterLifetime) { int seen = (takeTracked(Tracked()), alive); LAUNCH(seen); }
IDIOM(thrownCopy) { Counted made; try { throw made; } catch (Counted caught) { LAUNCH(caught.copies); } }

static int viaFunction = 1;
constexpr int *placeOfIt() { return &viaFunction; }
static int *const placed = placeOfIt();
IDIOM(throughConstantFunction) { *placed = 2; LAUNCH(viaFunction); }

static int step(int &n) { return ++n; }
static int digits(int a, int b) { return 10 * a + b; }
IDIOM(argumentOrder) { int n = 0; LAUNCH(digits(step(n), step(n))); }
IDIOM(constructorOrder) { int n = 0; dim3 shape(step(n), step(n)); SHAPE(1, shape); }
IDIOM(bracedOrder) { int n = 0; std::pair<int, int> both{step(n), step(n)}; LAUNCH(both.first); }
IDIOM(chevronOrder) { int n = 0; SHAPE(step(n), step(n)); }
IDIOM(indexOrder) { int n = 0, a[4] = {}; a[step(n)] = step(n); AMONG(a[1] * 10 + a[2]); }
IDIOM(compoundOrder) { int n = 1; n += step(n); LAUNCH(n); }
IDIOM(shiftOrder) { int n = 0; LAUNCH(step(n) << step(n)); }
struct Chain { int log = 0; Chain &add(int digit) { log = 10 * log + digit; return *this; } };
IDIOM(chainedCalls) { int n = 0; Chain chain; LAUNCH(chain.add(step(n)).add(step(n)).log); }
struct Reordered { int b, a; Reordered(int n) : a(step(n)), b(step(n)) {} };
IDIOM(memberOrder) { KNOWN(Reordered(0).a); }

IDIOM(unionBits) { union { float f; unsigned u; } both; both.f = 1.5f; KNOWN(both.u); }
IDIOM(unionBytes) { union { int all; char part[4]; } both{0x01020304}; both.part[1] = 9; LAUNCH(both.all); }
IDIOM(unionNarrow) { union { short low; int all; } both; both.all = 0x50006; LAUNCH(both.low); }
IDIOM(bitFieldWraps) { struct { int a : 3; unsigned b : 2; } bits{}; bits.a = 5; bits.b = 7; LAUNCH(bits.a * 10 + bits.b); }
IDIOM(bitFieldAssigned) { struct { unsigned a : 3; } bits; LAUNCH(bits.a = 13); }
IDIOM(bitFieldBesideByte) { struct { int a : 4; char c; } mixed{1, 2}; mixed.a = 3; LAUNCH(mixed.c); }
IDIOM(bitFieldInUnion) { union { struct { unsigned low : 4, high : 4; } bits; unsigned char all; } both{}; both.bits.high = 2; LAUNCH(both.all); }
IDIOM(bitFieldInitialised) { union Both { unsigned all; struct { unsigned low : 4; } bits; } both{255}; both.bits = {1}; LAUNCH(both.all & 15); }
IDIOM(copiedBytes) { int from[2] = {3, 4}; long long to; memcpy(&to, from, 8); LAUNCH(to); }
IDIOM(overlappingMove) { int a[4] = {1, 2, 3, 4}; memmove(a + 1, a, 12); KNOWN(a[3]); }
IDIOM(filledWithOnes) { int a[2] = {1, 2}; memset(a, 1, sizeof a); LAUNCH(a[1]); }
IDIOM(byteAlias) { int n = 256; reinterpret_cast<char *>(&n)[0] = 1; LAUNCH(n); }
IDIOM(pointerAsInteger) { int n = 1; uintptr_t at = (uintptr_t)&n; *(int *)((at ^ 1) ^ 1) = 2; LAUNCH(n); }
IDIOM(roundedUp) { char *p; cudaMalloc(&p, 4096); POINTER((char *)(((uintptr_t)p + 1 + 15) & ~15ul)); }

IDIOM(logarithmOfPower) { KNOWN(ceil(log(536870912.0) / log(2.0))); }
IDIOM(powerOfTen) { KNOWN((int)pow(10, 2) + powf(2, 20)); }
IDIOM(floatCeiling) { int n = 16777217; KNOWN(ceil(n / 1.0f)); }
IDIOM(negativeRemainder) { int n = -7; KNOWN(n % 4 * 100 + n / 2 + (n >> 1) + abs(n)); }
IDIOM(leadingZeros) { unsigned n = 1000; KNOWN(1u << (32 - __builtin_clz(n - 1))); }
IDIOM(mixedMinimum) { int n = -1; unsigned most = 5; KNOWN(min(n, most)); }
IDIOM(enumUnderlying) { enum Small { one = 1 }; Small s = one; LAUNCH(std::is_signed<std::underlying_type_t<Small>>::value + s); }
IDIOM(literalsMerged) { const char *a = "same", *b = "same"; AMONG(a == b); }
