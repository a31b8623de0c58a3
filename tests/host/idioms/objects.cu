// Objects, statics, exceptions, lambdas and threads.
#include "idiom.h"

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <memory>
#include <new>
#include <stdexcept>
#include <thread>

int width = 1024, untouched;
static int height = width / 4;
struct Settings { int threads = 128; dim3 tile{8, 4}; } settings;
IDIOM(globalDefault) { KNOWN(width + untouched + height); }
IDIOM(globalStruct) { KNOWN(settings.threads * settings.tile.y); }
IDIOM(globalWritten) { width = 5; height = 6; KNOWN(width + height); }
static int ticket() { static int next = 10; return next++; }
IDIOM(staticCounter) { ticket(); ticket(); KNOWN(ticket()); }
static int firstGiven(int n) { static int kept = n; return kept; }
IDIOM(staticFromFirstCall) { firstGiven(3); LAUNCH(firstGiven(4)); }
static int firstConstant(int n) { static const int kept = n * 2; return kept; }
IDIOM(constantFromFirstCall) { firstConstant(3); LAUNCH(firstConstant(4)); }
template <class T> int &slot() { static int value = sizeof(T); return value; }
IDIOM(staticOfEachInstance) { slot<char>() += 10; LAUNCH(slot<char>() * 100 + slot<int>()); }
struct Instances { static inline int count = 0; Instances() { ++count; } };
IDIOM(arrayOfConstructors) { Instances many[40]; LAUNCH(Instances::count); }
IDIOM(newArrayOfConstructors) { new Instances[3]; LAUNCH(Instances::count); }
static int target = 1;
static int *const toTarget = &target;
static int &alias = target;
IDIOM(throughConstantPointer) { *toTarget = 2; LAUNCH(target); }
IDIOM(throughGlobalReference) { alias = 3; LAUNCH(target); }
static int sorted;
static int compareAndCount(const void *a, const void *b) { ++sorted; return *(const int *)a - *(const int *)b; }
IDIOM(callbackOfSort) { int a[2] = {2, 1}; qsort(a, 2, sizeof(int), compareAndCount); LAUNCH(sorted * 10 + a[0]); }
static int signalled;
IDIOM(signalHandler) { signal(SIGUSR1, [](int) { signalled = 9; }); signalled = 1; raise(SIGUSR1); LAUNCH(signalled); }
static jmp_buf resume;
static int jumps;
static void jumpBack() { if (setjmp(resume) < 2) longjmp(resume, ++jumps); }
IDIOM(longJump) { jumpBack(); LAUNCH(jumps); }

static int viaStatic = 1, apart = 1;
IDIOM(throughStaticPointer) { static int *const p = &viaStatic; *p = 2; LAUNCH(viaStatic); }
IDIOM(throughStaticReference) { static int &r = viaStatic; r = 3; LAUNCH(viaStatic); }
IDIOM(addressNeverTaken) { ++apart; int n, *volatile p = &n; *p = 5; KNOWN(apart); }

struct Shape { virtual int side() const { return 1; } int area() const { return side() * side(); } int atBirth = side(); };
struct Square : Shape { int side() const override { return 4; } };
struct Cube : Square { int side() const override { return Square::side() + 1; } };
IDIOM(virtualCall) { Cube cube; const Shape &shape = cube; KNOWN(shape.area()); }
IDIOM(virtualInConstructor) { KNOWN(Cube().atBirth); }
IDIOM(sliced) { Cube cube; Shape shape = cube; Shape *p = &shape; KNOWN(p->side()); }
IDIOM(assignedSlice) { Square square; Shape &shape = square; shape = Shape(); KNOWN(shape.side()); }
struct Named { int id = 3; virtual int name() { return id; } };
struct Both : Shape, Named { int name() override { return 7; } int side() const override { return 8; } };
IDIOM(secondBase) { Both both; Named &named = both; LAUNCH(named.name()); }
IDIOM(firstOfTwoBases) { Both both; Shape &shape = both; LAUNCH(shape.side()); }
struct Left : virtual Named { void set() { id = 5; } };
struct Right : virtual Named { int name() override { return id + 1; } };
struct Diamond : Left, Right {};
IDIOM(diamond) { Diamond d; d.set(); Named &named = d; LAUNCH(named.name()); }
IDIOM(rebornAsOther) { Square room; Shape *shape = new (&room) Cube; LAUNCH(std::launder(shape)->side()); }
IDIOM(downCast) { Square square; Shape *shape = &square; AMONG(dynamic_cast<Cube *>(shape) ? 1 : 2); }
IDIOM(staticDownCast) { Both both; Named *named = &both; static_cast<Both *>(named)->atBirth = 6; LAUNCH(both.atBirth); }
struct Job { virtual void run(int n) = 0; };
struct Scale : Job { int factor = 3; void run(int n) override { KNOWN(n * factor); } };
IDIOM(virtualLauncher) { Job *job = new Scale; job->run(7); }
IDIOM(memberPointer) { Settings own; int Settings::*member = &Settings::threads; own.*member = 2; LAUNCH(own.threads); }
IDIOM(methodPointer) { Cube cube; auto method = &Shape::side; LAUNCH((cube.*method)()); }
struct Cached { mutable int value = 0; int get() const { return ++value; } };
IDIOM(mutableMember) { const Cached cached; cached.get(); KNOWN(cached.get()); }

struct Restore { int &at, old; ~Restore() { at = old; } };
IDIOM(scopeGuard) { int n = 1; { Restore guard{n, 32}; n = 2; } LAUNCH(n); }
static void failAfter(int &n) { n = 2; throw std::runtime_error("no"); }
IDIOM(writtenBeforeThrow) { int n = 1; try { failAfter(n); n = 3; } catch (const std::exception &) {} LAUNCH(n); }
IDIOM(unwinding) { int n = 1; try { Restore guard{n, 8}; throw 0; } catch (int) { LAUNCH(n); } }
IDIOM(thrownValue) { try { throw 48; } catch (int n) { LAUNCH(n); } }
static int thrower(int &n) try { n = 4; throw n++; } catch (int old) { return old; }
IDIOM(functionTryBlock) { int n = 0; thrower(n); LAUNCH(n); }
static int failures;
struct Failure { Failure() { ++failures; } };
IDIOM(exceptionCountsItself) { try { throw Failure(); } catch (Failure &) {} LAUNCH(failures); }

IDIOM(capturedEarly) { int n = 1; auto f = [n] { return n; }; n = 2; KNOWN(f()); }
IDIOM(mutableLambdaCopied) { auto f = [n = 0]() mutable { return ++n; }; f(); auto g = f; g(); KNOWN(f() * 10 + g()); }
IDIOM(mutableInFunction) { std::function<int()> f = [n = 0]() mutable { return ++n; }; f(); LAUNCH(f()); }
IDIOM(functionReassigned) { std::function<int()> f = [] { return 1; }; f = [] { return 2; }; LAUNCH(f()); }
IDIOM(boundReference) { int n = 1; auto f = std::bind([](int &m) { m = 6; }, std::ref(n)); f(); LAUNCH(n); }
struct Self { int n = 1; int copied() { auto f = [*this] { return n; }; n = 2; return f(); } };
IDIOM(capturedSelf) { KNOWN(Self().copied()); }
IDIOM(recursiveLambda) { auto f = [](auto &self, int n) -> int { return n ? n * self(self, n - 1) : 1; }; AMONG(f(f, 5)); }

IDIOM(writtenByThread) { int n = 1; std::thread other([&] { n = 2; }); other.join(); LAUNCH(n); }
static thread_local int perThread = 1;
IDIOM(threadLocal) { perThread = 2; std::thread([] { LAUNCH(perThread); }).join(); }
static int handedOver;
static void produce() { handedOver = 5; }
IDIOM(globalByThread) { std::thread other(produce); other.join(); LAUNCH(handedOver); }
IDIOM(atomicFlag) { int n = 1; std::atomic<bool> done{false}; std::thread other([&] { n = 7; done = true; }); while (!done) {} LAUNCH(n); other.join(); }
IDIOM(builtinAtomic) { int n = 1; __atomic_fetch_add(&n, 2, __ATOMIC_RELAXED); __sync_fetch_and_add(&n, 4); LAUNCH(n); }
IDIOM(assembly) { int n = 1; asm volatile("" : "=r"(n) : "0"(5)); LAUNCH(n); }

// Behind a pointer of which nothing is known.
struct Sizes { int rows, columns; };
template <class T> static T *hidden(T *pointer) { T *volatile kept = pointer; return kept; }
IDIOM(storedBehindUnknown) { Sizes sizes{1, 2}; Sizes *p = hidden(&sizes); p->rows = 3; p->columns = 4; KNOWN(p->rows); }
IDIOM(twoUnknownAliases) { Sizes sizes{1, 2}; Sizes *p = hidden(&sizes), *q = hidden(&sizes); p->rows = 3; q->rows = 4; LAUNCH(p->rows); }
IDIOM(unknownAndKnownAlias) { Sizes sizes{1, 2}; Sizes *p = hidden(&sizes); p->rows = 3; sizes.rows = 4; LAUNCH(p->rows); }
IDIOM(unknownAliasInLoop) { Sizes sizes{1, 2}; Sizes *p = hidden(&sizes); p->rows = 3; for (int i = 0; i < 1000; ++i) sizes.rows = i; LAUNCH(p->rows); }

IDIOM(uniqueMoved) { auto a = std::make_unique<Sizes>(Sizes{3, 4}); auto b = std::move(a); KNOWN(b->columns + (a ? 100 : 0)); }
IDIOM(sharedAlias) { std::shared_ptr<Sizes> a(new Sizes{1, 2}), b = a; b->rows = 9; KNOWN(a->rows); }
IDIOM(madeShared) { auto a = std::make_shared<Sizes>(); auto b = a; a->rows = 1; b->rows = 9; LAUNCH(a->rows); }
IDIOM(weakAlias) { std::shared_ptr<Sizes> a(new Sizes{1, 2}); std::weak_ptr<Sizes> weak = a; a->rows = 5; weak.lock()->rows = 6; LAUNCH(a->rows); }
IDIOM(deleterRuns) { int n = 1; auto count = [&](int *p) { n = 2; delete p; }; std::unique_ptr<int, decltype(count)> p(new int, count); n = 3; p.reset(); LAUNCH(n); }
IDIOM(ownedAllocation) { float *raw; cudaMalloc(&raw, 64); std::unique_ptr<float, decltype(&cudaFree)> p(raw, cudaFree); POINTER(p.get() + 2); }
IDIOM(swappedOwners) { auto a = std::make_unique<int>(1), b = std::make_unique<int>(2); std::swap(a, b); LAUNCH(*a); }
