#pragma once

#include "plugin/rewrite/counted_loop.h"
#include "plugin/rewrite/draft.h"
#include "plugin/rewrite/rewriters.h"

namespace warplint {

/// A host function whose launches are being revised.
struct HostDraft {
  HostDraft(Proof &proof, const clang::FunctionDecl &function)
      : proof(proof), style(&function, proof.subject.unit.preprocessor), draft(proof, style) {}

  Proof &proof;
  Style style;
  Draft draft;
};

/// One instantiation of a kernel whose work is being dealt out to its threads anew.
class KernelDraft {
public:
  /// Unless `trustsExtents`, those that another build may give other values count as unknown.
  KernelDraft(const Occurrence &occurrence, const clang::FunctionDecl &kernel,
              bool trustsExtents = true);

  /// Whether `expression` holds one of the finding's accesses, or a call that leads to one.
  bool isFound(const clang::Stmt &expression) const;
  /// The finding's accesses to memory in the functions of `own`, as they are written there.
  /// `inCallees` adds those that their calls make, as of an accessor.
  std::vector<Touch> found(bool inCallees = false);
  bool owns(const clang::FunctionDecl *function) const { return llvm::is_contained(own, function); }

  /// The block's extent along `axis`, if all launches have the same.
  std::optional<uint32_t> blockExtent(unsigned axis) const;
  /// "threadIdx.x", or the thread's number in a block of several axes.
  std::string threadInBlock() const;
  /// What `threadIdx` along `axis` is multiplied by in `form`; none if that is not linear.
  std::optional<Form> laneStep(const Form &form, unsigned axis = 0);
  /// Whether threads, or blocks, that are neighbours along `axis` touch neighbours, and along x do
  /// not.
  bool runsAlong(const Touch &touch, unsigned axis, Atom::Kind kind = Atom::Kind::ThreadIdx);
  /// Whether all threads of a block that are in the same turn of each loop give it one value.
  bool isUniform(const Form &form);

  /// Whether the text of `expression` also has its meaning around the code with `effects`.
  bool isNamedOutside(const clang::Expr &expression, const Effects &effects) const;

  /// Refuses if results depend on which threads share a warp.
  void requireNoLanes();
  /// Whether there is a barrier or shared memory.
  bool cooperates() const;
  /// Refuses also if it `cooperates`.
  void requireNoCooperation();
  /// Notes what follows from threads running in another order.
  void allowOtherOrder();
  /// The edit rests on all the text of `function`, so none may be left out.
  void restOnBody(const clang::FunctionDecl &function);
  /// The types that an object has in all instantiations of the kernel.
  std::vector<clang::QualType> typesOf(const clang::Expr &expression) const;
  /// Turns each `return` into `continue`, so that the body, which has `effects`, can be that of a
  /// loop.
  void prepareToRepeat(const Effects &effects);
  /// Adds to `own` the helpers of the finding that others use too. Those that are then edited stay
  /// as they are, and the kernel calls a copy whose name ends in `suffix`.
  void borrowHelpers(llvm::StringRef suffix);
  HostDraft &hostOf(const LaunchSite &site);
  /// Adds a declaration before the kernel.
  void declareBefore(Lines lines) { declarations = std::move(lines); }
  Rewrite finish(std::string action);
  /// Returns false, so that a check can end with it.
  bool refuse(const clang::Stmt *where, const llvm::Twine &why);

  const Occurrence &occurrence;
  Subject &subject;
  const clang::FunctionDecl &kernel;
  const Code &code;
  /// The kernel, and the helpers that serve neither other kernels nor the host.
  std::vector<const clang::FunctionDecl *> own;
  std::vector<Launch> launches;
  bool trustsExtents;
  FormReader &reader;
  Proof proof;
  Style style;
  Draft draft;
  /// As in a `Rewrite`.
  bool reorders = false, restsOnLaunches = false;

private:
  std::optional<Form> stepAlong(const Form &form, const Atom *index, unsigned depth = 0);
  void copyHelper(const clang::FunctionDecl &helper);

  std::vector<const clang::FunctionDecl *> borrowed;
  std::map<const clang::FunctionDecl *, HostDraft> hosts;
  std::string suffix;
  Lines declarations;
};

/// Runs `write` on each instantiation of the occurrence's kernel, which must all come to the same
/// edits. It gives the rewrite's action, or nothing if the kernel has no such pattern.
std::optional<Rewrite>
rewriteKernel(const Occurrence &occurrence,
              llvm::function_ref<std::optional<std::string>(KernelDraft &)> write);

} // namespace warplint
