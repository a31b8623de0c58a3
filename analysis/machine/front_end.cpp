#include "analysis/machine/front_end.h"

#include "analysis/machine/clusters.h"
#include "analysis/machine/describe.h"
#include "analysis/machine/simplify.h"
#include "analysis/machine/tensor_loads.h"
#include "analysis/machine/work.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <set>

using namespace llvm;

namespace warplint::machine {

struct LiftedKernel::Storage {
  LLVMContext context;
  llvm::Module module{"machine", context};
  Graph graph;
  Lifted lifted;
  unsigned firstShared = 0;
};

LiftedKernel::LiftedKernel() = default;
LiftedKernel::LiftedKernel(LiftedKernel &&) noexcept = default;
LiftedKernel::~LiftedKernel() = default;

namespace {

using engine::Kernel;
using engine::Why;

/// As `chainOf`, but without a line it stands in the machine code, if `files` allow that.
std::vector<Location> placesOf(const Kernel &kernel, const Node &node,
                               const Instruction &instruction, const Graph &graph,
                               const UserFiles &files) {
  std::vector<Location> chain = chainOf(node, instruction, graph, files);
  if (chain.empty() && files(""))
    chain = {{kernel.function->getName().str(), 0, instruction.offset + 1}};
  return chain;
}

/// Takes each site's operands from its anchor, unless its block proved unreachable.
void addSites(LiftedKernel &result, ArrayRef<WeakVH> anchors, const UserFiles &files,
              std::vector<std::vector<Location>> &chains) {
  Kernel &kernel = result.kernel;
  std::set<std::pair<StringRef, int64_t>> spilledWords;
  const Graph &graph = result.storage->graph;
  for (auto [lifted, anchor] : zip(result.storage->lifted.sites, anchors)) {
    auto [site, node, instruction] = lifted;
    if (!anchor)
      continue;
    auto unlessAll = [](Value *value) {
      return isa<Constant>(value) && cast<Constant>(value)->isAllOnesValue() ? nullptr : value;
    };
    site.address = site.unmodelled ? nullptr : site.at->getOperand(0);
    site.predicate = unlessAll(site.at->getOperand(1));
    site.group = unlessAll(site.at->getOperand(2));
    for (Value **operand : {&site.destination, &site.length})
      *operand = *operand ? site.at->getOperand(3) : nullptr;
    if (site.space == Space::Shared && site.address)
      site.offset = -static_cast<int64_t>(result.storage->firstShared);
    kernel.sites.push_back(site);
    bool isSpill = node->routine->spills.contains(instruction->offset);
    kernel.descriptions.push_back({.offset = instruction->offset, .isSpill = isSpill});
    chains.push_back(placesOf(kernel, *node, *instruction, graph, files));
    for (unsigned at = 0; isSpill && site.op == Op::Store && at < site.bytes; at += 4)
      spilledWords.insert({instruction->function, instruction->operands[0].value + at});
  }
  result.spillBytes = 4 * spilledWords.size();
}

void addTraps(Kernel &kernel, ArrayRef<WeakVH> anchors) {
  for (Value *anchor : anchors)
    if (auto *at = cast_or_null<CallInst>(anchor))
      kernel.traps.push_back({.at = at,
                              .address = at->getOperand(0),
                              .predicate = at->getOperand(1),
                              .space = Space::Constant});
}

/// Tells the kernel where its instructions stand, and what was not seen of it.
void addPlaces(Kernel &kernel, const LiftedKernel::Storage &storage, const UserFiles &files) {
  auto innermost = [](const std::vector<Location> &chain) {
    return chain.empty() ? std::nullopt : std::optional(chain[0]);
  };
  kernel.placeOf = [&storage, files, innermost](const llvm::Instruction &instruction) {
    const BasicBlock *block = instruction.getParent();
    while (block && !storage.lifted.nodes.contains(block))
      block = block->getSinglePredecessor();
    const Node *node = block ? storage.lifted.nodes.at(block) : nullptr;
    return node && !node->code.empty()
               ? innermost(chainOf(*node, node->code.back(), storage.graph, files))
               : std::nullopt;
  };
  for (const auto &[node, instruction, reason] : storage.lifted.calls) {
    kernel.hiddenCalls.push_back(
        {innermost(placesOf(kernel, *node, *instruction, storage.graph, files)), reason});
    if (reason.why != Why::ExternalCall && kernel.caveat.why != Why::UnknownCode)
      kernel.caveat = reason.why == Why::UnknownCode ? reason : engine::Reason{Why::UnseenCall};
  }
}

void noteUnknowns(Kernel &kernel, const Builder &builder) {
  for (const llvm::Instruction &instruction : instructions(*kernel.function))
    if (const Builder::Origin *origin = builder.originOf(&instruction)) {
      if (origin->kind == Unknown::Data)
        kernel.loadCalls.insert(&instruction);
      else if (origin->kind != Unknown::OwnData)
        kernel.unmodelledCalls[&instruction] = origin->name.str();
    }
}

} // namespace

bool haveSameParameters(const Module &module, StringRef symbol, const Kernel &source) {
  auto routine = module.cubin.routines.find(symbol);
  return routine != module.cubin.routines.end() &&
         Parameters::fit(routine->second.parameters, *source.function);
}

Expected<LiftedKernel> liftKernel(const Module &module, StringRef symbol, const Kernel *source,
                                  const UserFiles &files, const engine::Hints &hints) {
  LiftedKernel result;
  result.storage = std::make_unique<LiftedKernel::Storage>();
  LiftedKernel::Storage &storage = *result.storage;
  if (Error error = buildGraph(module, symbol).moveInto(storage.graph))
    return error;
  const Routine &routine = module.cubin.routines.at(symbol);
  if (source && !haveSameParameters(module, symbol, *source))
    return createStringError("its parameters are laid out otherwise than in the source");
  storage.firstShared = module.generation->firstShared;

  Kernel &kernel = result.kernel;
  kernel.function = Parameters::declare(storage.module, symbol, routine.parameters);
  if (routine.mostThreads != 0)
    kernel.function->addFnAttr("nvvm.maxntid", std::to_string(routine.mostThreads));
  if (const auto &shape = routine.cluster)
    kernel.function->addFnAttr(
        "nvvm.cluster_dim",
        (Twine((*shape)[0]) + "," + Twine((*shape)[1]) + "," + Twine((*shape)[2])).str());
  Builder builder(*kernel.function);
  Parameters parameters(builder, routine.parameters, source ? source->function : nullptr);
  Constants constants(builder, module, routine, parameters);
  Frame frame(storage.graph, *module.generation);
  Thread thread{builder, module, constants, frame};
  storage.lifted = lift(storage.graph, thread);

  std::vector<WeakVH> anchors;
  anchors.reserve(storage.lifted.sites.size());
  for (const LiftedSite &each : storage.lifted.sites)
    anchors.emplace_back(each.site.at);
  std::vector<WeakVH> traps = cutOffTraps(builder);
  if (!simplify(builder, parameters,
                [&] { resolveClusters(builder, routine, storage.lifted.sites, anchors); }))
    kernel.caveat = {Why::Irreducible};
  sizeTensorLoads(builder, constants, storage.lifted.transfers, storage.lifted.sites);
  addTraps(kernel, traps);
  std::vector<Value *> global;
  for (auto [each, anchor] : zip(storage.lifted.sites, anchors))
    if (anchor && each.site.space == Space::Global)
      global.push_back(each.site.at->getOperand(0));
  parameters.findPointers(global);

  std::vector<std::vector<Location>> chains;
  addSites(result, anchors, files, chains);
  noteUnknowns(kernel, builder);
  addPlaces(kernel, storage, files);
  std::vector<const LiftedSite *> origins;
  for (auto [each, anchor] : zip(storage.lifted.sites, anchors))
    if (anchor)
      origins.push_back(&each);
  describeWork(kernel, storage.graph, storage.lifted, origins, module.cubin.capability);
  kernel.work.registers = routine.registers;
  kernel.work.sharedBytes = routine.sharedBytes;

  std::vector<const Value *> addresses;
  for (const engine::Site &site : kernel.sites)
    if (site.address)
      addresses.push_back(site.address);
  kernel.explainer = std::make_unique<engine::Explainer>(
      *kernel.function, std::move(addresses), namesFor(source), source ? engine::Hints() : hints);
  if (source)
    kernel.explainer->borrowRoles(*source->explainer);
  describe(kernel, chains, source);
  return result;
}

} // namespace warplint::machine
