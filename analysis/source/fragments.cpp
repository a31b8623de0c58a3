// A fragment is made of tiles, each held by 8 groups of 4 lanes. A group has one row of A or C, or
// one column of B, and each of its lanes a run of elements in it. For 16x16 floats in rows:
//
//     row 0:  lane 0  0  1  1  2  2  3  3 | the next tile
//     row 1:  lane 4  4  5  5  6  6  7  7 |
//
// Where a run lies along memory it is one access, and else each of its elements is. Elements of 16
// bits are always moved along memory, and transposed in registers.

#include "analysis/source/fragments.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace warplint::engine {
namespace {

constexpr unsigned groups = 8, lanesInGroup = 4;

struct Fragment {
  /// In memory, it is `lines` rows or columns of `length` elements.
  unsigned lines = 0, length = 0;
  unsigned elementBits = 0;
  /// The elements that one lane has of a tile.
  unsigned run = 0;
  bool isOperand = false, isRunAlongMemory = false;
};

std::optional<Fragment> fragmentOf(ArrayRef<StringRef> words) {
  unsigned m = 0, n = 0, k = 0, bits = 0;
  for (StringRef word : words) {
    if (word.consume_front("m") && !word.consumeInteger(10, m) && word.consume_front("n") &&
        !word.consumeInteger(10, n) && word.consume_front("k"))
      word.consumeInteger(10, k);
    else if (StringRef kind = word.take_until([](char c) { return c >= '0' && c <= '9'; });
             is_contained({"b", "s", "u", "f", "bf", "tf"}, kind))
      word.drop_front(kind.size()).getAsInteger(10, bits);
  }
  bool isA = is_contained(words, "a"), isB = is_contained(words, "b");
  bool isInRows = is_contained(words, "row");
  if (m * n * k == 0 || m % groups != 0 || n % groups != 0 || bits == 0 || bits > 64)
    return std::nullopt;
  unsigned rows = isB ? k : m, columns = isA ? k : n;
  // ptxas computes a product that is wider than high as its transpose.
  bool groupHasRow = isA || (!isB && n <= m);
  return Fragment{.lines = isInRows ? rows : columns,
                  .length = isInRows ? columns : rows,
                  .elementBits = bits,
                  .run = isA || isB ? std::max(32 / bits, 1U) : 2,
                  .isOperand = isA || isB,
                  .isRunAlongMemory = bits == 16 || groupHasRow == isInRows};
}

class FragmentReader {
public:
  FragmentReader(const Fragment &fragment, const IrSite &whole, Value *stride)
      : fragment(fragment), whole(whole), builder(whole.at),
        lane(builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {})),
        group(builder.CreateLShr(lane, 2)), member(builder.CreateAnd(lane, lanesInGroup - 1)),
        pitch(bytesOf(stride ? builder.CreateZExtOrTrunc(stride, builder.getInt64Ty())
                             : builder.getInt64(fragment.length))) {}

  std::vector<IrSite> read() {
    if (!fragment.isRunAlongMemory)
      readAcross();
    else if (fragment.isOperand && fragment.elementBits <= 16 && whole.space == Space::Shared)
      readAsMatrices();
    else
      readAlong();
    return std::move(sites);
  }

private:
  unsigned bytesOf(unsigned elements) const { return elements * fragment.elementBits / 8; }

  Value *bytesOf(Value *elements) {
    unsigned bits = fragment.elementBits;
    return bits < 8 ? builder.CreateUDiv(elements, builder.getInt64(8 / bits))
                    : builder.CreateMul(elements, builder.getInt64(bits / 8));
  }

  Value *linear(Value *index, unsigned factor, unsigned constant) {
    return builder.CreateAdd(builder.CreateMul(index, builder.getInt32(factor)),
                             builder.getInt32(constant));
  }

  IrSite &add(Value *line, Value *byte, unsigned bytes) {
    Type *wide = builder.getInt64Ty();
    Value *offset = builder.CreateAdd(builder.CreateMul(builder.CreateZExt(line, wide), pitch),
                                      builder.CreateZExt(byte, wide));
    IrSite &site = sites.emplace_back(whole);
    site.address = whole.address->getType()->isPointerTy()
                       ? builder.CreatePtrAdd(whole.address, offset)
                       : builder.CreateAdd(whole.address, offset);
    site.bytes = bytes;
    return site;
  }

  void readAlong() {
    unsigned bytes = bytesOf(fragment.run);
    for (unsigned line = 0; line < fragment.lines; line += groups)
      for (unsigned byte = 0; byte < bytesOf(fragment.length); byte += lanesInGroup * bytes)
        add(linear(group, 1, line), linear(member, bytes, byte), bytes);
  }

  void readAcross() {
    for (unsigned line = 0; line < fragment.lines; line += lanesInGroup * fragment.run)
      for (unsigned element = 0; element < fragment.length; element += groups)
        for (unsigned step = 0; step < fragment.run; ++step)
          add(linear(member, fragment.run, line + step),
              linear(group, bytesOf(1U), bytesOf(element)), bytesOf(1U));
  }

  /// With `ldmatrix`, in which 8 lanes name the 8 lines of 16 bytes that make a tile.
  void readAsMatrices() {
    constexpr unsigned tileBytes = 16;
    unsigned tiles = fragment.lines / groups * bytesOf(fragment.length) / tileBytes;
    unsigned atOnce = std::min(tiles, fragment.elementBits == 16 ? 4U : 2U);
    for (unsigned first = 0; first < tiles; first += atOnce) {
      Value *number = linear(lane, 1, first * groups), *lines = builder.getInt32(fragment.lines);
      IrSite &site = add(builder.CreateURem(number, lines),
                         linear(builder.CreateUDiv(number, lines), tileBytes, 0), tileBytes);
      site.kind = Site::Kind::Matrix;
      site.lanes = maskTrailingOnes<LaneMask>(atOnce * groups);
    }
  }

  const Fragment &fragment;
  const IrSite &whole;
  IRBuilder<> builder;
  Value *lane, *group, *member;
  /// The bytes from one line to the next.
  Value *pitch;
  std::vector<IrSite> sites;
};

} // namespace

std::vector<IrSite> fragmentSites(ArrayRef<StringRef> words, const IrSite &whole, Value *stride) {
  std::optional<Fragment> fragment = fragmentOf(words);
  return fragment ? FragmentReader(*fragment, whole, stride).read() : std::vector<IrSite>();
}

} // namespace warplint::engine
