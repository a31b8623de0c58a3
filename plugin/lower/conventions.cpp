#include "plugin/lower/conventions.h"

#include "plugin/lower/library_kernels.h"
#include "plugin/lower/parts.h"
#include "plugin/lower/reach.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringSwitch.h>

using namespace clang;

namespace warplint {
namespace {

constexpr StringRef torchAccessor = "GenericPackedTensorAccessorBase";

bool isUsersRecord(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  return record != nullptr && !isInLibrary(*record);
}

/// The member that `part` is, or is an element of.
StringRef memberOf(const ArgumentPart &part) { return part.index ? part.whole->name : part.name; }

/// The path to `part` as far as the user's code spells it: "x" for the parameter `x.data_`, and
/// "a" for `driver.m_functor.a.m_ptr`, where only `a` is a member of the user's class.
std::string usersPath(const ArgumentPart &part, bool isUsersKernel) {
  if (part.whole == nullptr)
    return isUsersKernel ? part.name.str() : "";
  std::string outer = usersPath(*part.whole, isUsersKernel);
  const ArgumentPart *holder = part.whole;
  while (holder->type->isArrayType())
    holder = holder->whole;
  if (!isUsersRecord(holder->type))
    return outer;
  if (part.index)
    return outer + "[" + std::to_string(*part.index) + "]";
  // A path starts anew at a capture, and at the members of a captured `*this`, which has no name.
  if (outer.empty() || holder->type->getAsCXXRecordDecl()->isLambda())
    return part.name.str();
  return part.name.empty() ? outer : outer + "." + part.name.str();
}

bool isLambda(const ArgumentPart &part) {
  const CXXRecordDecl *record = part.type->getAsCXXRecordDecl();
  return record != nullptr && record->isLambda();
}

/// Whether `part` lies within a struct that a lambda has captured.
bool isInCapture(const ArgumentPart &part) {
  for (const ArgumentPart *whole = part.whole; whole && whole->whole; whole = whole->whole)
    if (!isLambda(*whole) && isLambda(*whole->whole))
      return true;
  return false;
}

/// Such a struct is a view of one array, and gives the array its name.
bool isOnlyPointer(const ArgumentPart &part) {
  return part.type->isPointerType() && !isLambda(*part.whole) &&
         !usersPath(*part.whole, /*isUsersKernel=*/true).empty() &&
         llvm::count_if(part.whole->type->getAsRecordDecl()->fields(), [](const FieldDecl *field) {
           return !field->getType()->isArithmeticType();
         }) == 1;
}

/// Whether `part` lies in a view of PyTorch's, CuTe's, Kokkos's, Thrust's or the standard's.
bool isInView(const ArgumentPart &part) {
  return llvm::any_of(
      std::array<StringRef, 5>{torchAccessor, "Tensor", "View", "mdspan", "device_ptr"},
      [&](StringRef name) {
        const ArgumentPart *view = part.within(name);
        return view != nullptr && !isUsersRecord(view->type);
      });
}

engine::Hint hintInView(const ArgumentPart &part, const std::string &view, const ASTContext &ast) {
  if (part.type->isPointerType())
    return {.name = view};
  auto call = [&](const std::string &text) { return view.empty() ? "" : view + "." + text; };
  if (part.within(torchAccessor) && part.index) {
    std::string axis = "(" + std::to_string(*part.index) + ")";
    auto bytes = static_cast<uint8_t>(ast.getTypeSizeInChars(part.type).getQuantity());
    if (memberOf(part) != "strides_")
      return {.name = call("size" + axis), .isExtent = true, .bytes = bytes};
    auto inner = static_cast<unsigned>(ast.getAsConstantArrayType(part.whole->type)->getZExtSize() -
                                       1 - *part.index);
    // PyTorch makes tensors contiguous in their last dimension.
    return {call("stride" + axis), inner == 0 ? std::optional(1) : std::nullopt, inner != 0, bytes,
            inner};
  }
  if (part.within("ViewDimension") && part.name.starts_with("N"))
    return {.name = call("extent(" + part.name.drop_front().str() + ")"), .isExtent = true};
  if (part.within("extents"))
    return {.name = call("extent"), .isExtent = true};
  // Left and right layouts keep one stride, the padded extent. A strided layout keeps an array.
  if (part.name == "m_stride" || (part.within("mapping") && part.within("maybe_static_array")))
    return {.name = call("stride"), .isExtent = true};
  return {};
}

const ClassTemplateSpecializationDecl *instanceOf(const TemplateArgument &argument) {
  return argument.getKind() == TemplateArgument::Type
             ? dyn_cast_or_null<ClassTemplateSpecializationDecl>(
                   argument.getAsType()->getAsCXXRecordDecl())
             : nullptr;
}

/// Kokkos's kernels are `cuda_parallel_launch_*<ParallelFor<Functor, Policy, ...>>`.
struct KokkosDriver {
  const ClassTemplateSpecializationDecl *pattern = nullptr, *policy = nullptr;

  explicit KokkosDriver(const FunctionDecl &kernel) {
    const TemplateArgumentList *arguments = kernel.getTemplateSpecializationArgs();
    if (arguments == nullptr || !kernel.getIdentifier() ||
        !kernel.getName().starts_with("cuda_parallel_launch_"))
      return;
    pattern = instanceOf(arguments->get(0));
    if (pattern != nullptr && pattern->getTemplateArgs().size() > 1)
      policy = instanceOf(pattern->getTemplateArgs()[1]);
  }

  bool isTiled() const {
    return policy && policy->getName() == "MDRangePolicy" && pattern->getName() == "ParallelFor";
  }

  /// The default tile, if its long side is not along x: 2 by 16, or 2 by 2 by 16.
  std::vector<uint32_t> tileAlongLastAxis() const {
    auto constant = [&](StringRef name) -> int64_t {
      const auto *member =
          policy->lookup(&policy->getASTContext().Idents.get(name)).find_first<VarDecl>();
      const APValue *value = member && member->getInit() ? member->evaluateValue() : nullptr;
      return value != nullptr && value->isInt() ? value->getInt().getExtValue() : 0;
    };
    constexpr int64_t iterateRight = 2;
    if (!isTiled() || constant("inner_direction") != iterateRight || constant("rank") < 2)
      return {};
    std::vector<uint32_t> tile(constant("rank"), 2);
    tile.back() = 16;
    return tile;
  }
};

/// For the settings that CUB and Kokkos hand their kernels: a range that is not empty, and that
/// is cut as finely as by default.
std::optional<int64_t> usualSetting(const ArgumentPart &part, llvm::ArrayRef<uint32_t> tile) {
  constexpr int64_t items = 1 << 16;
  if (const ArgumentPart *array = part.within("Array"); array && array->name == "m_tile")
    if (part.index && *part.index < tile.size())
      return tile[*part.index];
  return llvm::StringSwitch<std::optional<int64_t>>(part.name)
      .Case("num_items", items)
      .Case("m_end", items)
      .Case("num_elem_per_thread", 8)
      .Case("m_granularity_mask", 0)
      .Default(std::nullopt);
}

bool usesVectorLanes(const FunctionDecl &kernel) {
  return llvm::any_of(Reach().from(kernel), [](const Decl *definition) {
    const IdentifierInfo *name = cast<NamedDecl>(definition)->getIdentifier();
    return name != nullptr && name->getName().contains("Vector") && isInLibrary(*definition) &&
           name->getName().ends_with("Range");
  });
}

} // namespace

engine::Hints hintsFor(const FunctionDecl &kernel) {
  engine::Hints hints;
  bool isUsersKernel = !isInLibrary(kernel);
  std::vector<uint32_t> tile = KokkosDriver(kernel).tileAlongLastAxis();
  forEachPart(kernel, [&](const ArgumentPart &part) {
    if (!part.type->isScalarType())
      return;
    engine::Hint hint;
    bool isUsers = part.whole != nullptr && isUsersRecord(part.whole->type);
    if (isInView(part))
      hint = hintInView(part, usersPath(part, isUsersKernel), kernel.getASTContext());
    else if (isUsers && isUsersKernel && isInCapture(part))
      hint.name = usersPath(isOnlyPointer(part) ? *part.whole : part, isUsersKernel);
    else if (isUsers && (!isUsersKernel || part.whole->type->getAsCXXRecordDecl()->isLambda()))
      hint.name = usersPath(part, isUsersKernel);
    else if (!isUsers && part.whole != nullptr && part.type->isPointerType())
      hint.name = memberOf(part);
    else if (!isUsersKernel)
      hint.usual = usualSetting(part, tile);
    if (!hint.name.empty() || hint.usual || hint.isExtent)
      hints.try_emplace({part.parameter, part.offset}, std::move(hint));
  });
  return hints;
}

Extents usualBlockOf(const FunctionDecl &kernel) {
  KokkosDriver driver(kernel);
  if (driver.policy == nullptr)
    return {};
  if (driver.isTiled()) {
    std::vector<uint32_t> tile = driver.tileAlongLastAxis();
    if (tile.empty() || tile.size() > 6)
      return {};
    // Past three dimensions, the first ones share an axis in pairs.
    for (size_t axis = 0; tile.size() > 3; ++axis) {
      tile[axis] *= tile[axis + 1];
      tile.erase(tile.begin() + axis + 1);
    }
    return {tile[0], tile[1], tile.size() > 2 ? tile[2] : 1};
  }
  // Indices and the threads of a team run along y. Only the lanes of a vector loop run along x.
  return {usesVectorLanes(kernel) ? std::nullopt : std::optional(1U), std::nullopt, 1};
}

} // namespace warplint
