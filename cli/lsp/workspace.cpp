#include "cli/lsp/workspace.h"

#include "support/paths.h"

namespace warplint::lsp {
namespace {

using namespace std::chrono_literals;

/// A run starts after a pause in typing of a quarter of the last run's time, within these bounds.
constexpr auto shortestPause = 20ms;
constexpr auto longestPause = 500ms;
constexpr auto diskInterval = 500ms;
/// Apart from the one run that may wait for a compiler.
constexpr size_t maxRunning = 2;
/// Each holds a preamble. The one that is idle longest makes way.
constexpr size_t maxWorkers = 8;

} // namespace

void Workspace::set(const std::string &path, Document document) {
  bool isAsBefore = !documents.contains(path) && readFile(path) == document.text->contents;
  documents[path] = std::move(document);
  if (!isAsBefore)
    invalidateReaders(path);
  assignUnits();
}

void Workspace::close(const std::string &path) {
  auto closed = documents.extract(path);
  units.erase(path);
  if (closed && readFile(path) != closed.mapped().text->contents)
    invalidateReaders(path);
  assignUnits();
}

const Workspace::Document *Workspace::find(const std::string &path) const {
  auto found = documents.find(path);
  return found == documents.end() ? nullptr : &found->second;
}

Workspace::Unit *Workspace::unitOf(const std::string &path) {
  if (isHeader(path))
    for (auto &[source, unit] : units)
      if (!isHeader(source) && unit.inputs.contains(path))
        return &unit;
  auto own = units.find(path);
  return own == units.end() ? nullptr : &own->second;
}

void Workspace::assignUnits() {
  for (const auto &[path, document] : documents) {
    Unit *unit = unitOf(path);
    if (!unit)
      units.try_emplace(path);
    else if (auto own = units.find(path); own != units.end() && &own->second != unit)
      units.erase(own);
  }
}

void Workspace::invalidate(Unit &unit) {
  if (unit.running && !unit.due)
    unit.worker->cancel();
  unit.due =
      Clock::now() + std::clamp<Clock::duration>(unit.lastRunTime / 4, shortestPause, longestPause);
  unit.wantsFixes = unit.hasFixes = unit.isRefined = unit.hasMachineCode = false;
}

void Workspace::invalidateReaders(const std::string &path) {
  // Before its first reply, a unit may read anything.
  for (auto &[own, unit] : units)
    if (own == path || unit.inputs.contains(path) || (unit.inputs.empty() && isHeader(path)))
      invalidate(unit);
}

const Results *Workspace::resultsFor(const std::string &path, bool withFixes) {
  Unit *unit = unitOf(path);
  if (!unit || !unit->isCurrent())
    return nullptr;
  unit->wantsFixes |= withFixes;
  return withFixes && !unit->hasFixes ? nullptr : &unit->results;
}

void Workspace::forEachResults(llvm::function_ref<void(const Results &, bool)> visit) const {
  for (const auto &[path, unit] : units)
    visit(unit.results, unit.isCurrent());
}

bool Workspace::isSaved(const std::string &path, const Unit &unit) const {
  return llvm::all_of(documents, [&](const auto &entry) {
    const auto &[file, document] = entry;
    return (file != path && !unit.inputs.contains(file)) ||
           readFile(file) == document.text->contents;
  });
}

void Workspace::start(const std::string &path, Unit &unit, Depth depth) {
  unit.due.reset();
  unit.depth = depth;
  unit.started = Clock::now();
  unit.texts.clear();
  std::map<std::string, std::string> unsaved;
  for (const auto &[file, document] : documents) {
    unit.texts[file] = document.text;
    if (file == path || readFile(file) != document.text->contents)
      unsaved[file] = unsaved[document.file] = document.text->contents;
  }

  if (!unit.worker) {
    std::vector<Unit *> idle;
    for (auto &[file, other] : units)
      if (other.worker && !other.running)
        idle.push_back(&other);
    if (idle.size() >= maxWorkers)
      (*std::ranges::min_element(idle, {}, &Unit::started))->worker.reset();
    // A second death in a row may be the preamble's doing, so the next worker does without.
    if (llvm::Error error =
            Worker::start(documents[path].file, options, unit.deaths < 2).moveInto(unit.worker)) {
      unit.results.fail(path, llvm::toString(std::move(error)), unit.texts);
      unit.hasFixes = unit.isRefined = true;
      return;
    }
  }
  unit.worker->lint(unsaved, depth);
  unit.running = true;
}

int Workspace::prepareToWait(std::vector<pollfd> &waiting) {
  Clock::time_point now = Clock::now();
  if (now >= nextLookAtDisk) {
    nextLookAtDisk = now + diskInterval;
    // For an open document, the editor's text counts.
    for (auto &[path, unit] : units)
      if (llvm::any_of(unit.inputs.update(), [&](const auto &file) { return !find(file); }))
        invalidate(unit);
  }

  Clock::time_point next = nextLookAtDisk;
  size_t refining = llvm::count_if(units, [](const auto &it) { return it.second.isRefining(); });
  size_t running =
      llvm::count_if(units, [](const auto &it) { return it.second.running; }) - refining;
  for (auto &[path, unit] : units) {
    bool isDue = unit.due ? *unit.due <= now : unit.wantsFixes && !unit.hasFixes;
    if (isDue && !unit.running && running < maxRunning) {
      Depth fixes = unit.hasMachineCode ? Depth::MachineFixes : Depth::Fixes;
      start(path, unit, unit.due ? Depth::Findings : fixes);
      ++running;
    } else if (isDue && !unit.due && unit.running && unit.depth == Depth::MachineCode) {
      if (!std::exchange(unit.isPreempted, true))
        unit.worker->cancel();
    } else if (runsCompiler && refining == 0 && !isDue && !unit.due && !unit.running &&
               !unit.isRefined && isSaved(path, unit)) {
      start(path, unit, unit.wantsFixes ? Depth::MachineFixes : Depth::MachineCode);
      ++refining;
    } else if (unit.due > now) {
      next = std::min(next, *unit.due);
    }
    if (unit.worker)
      waiting.push_back({unit.worker->descriptor(), POLLIN});
  }
  return units.empty() ? -1 : std::chrono::ceil<std::chrono::milliseconds>(next - now).count();
}

/// Returns whether there are new results.
bool Workspace::accept(const std::string &path, Unit &unit, Worker::Reply reply) {
  bool wasRunning = std::exchange(unit.running, false);
  bool wasPreempted = std::exchange(unit.isPreempted, false);
  if (reply.died) {
    unit.worker.reset();
    if (!wasRunning)
      return false;
    if (++unit.deaths <= 2 && !unit.due)
      unit.due = Clock::now();
  } else {
    unit.deaths = 0;
  }
  // A failed run may not have come to all its files, and one with machine code does not watch them.
  if (reply.outcome && !runsCompilerAt(unit.depth))
    unit.inputs.keepOnly(reply.inputs);
  for (const std::string &file : reply.inputs)
    unit.inputs.add(file);
  if (unit.due)
    return false;

  if (runsCompilerAt(unit.depth)) {
    unit.hasMachineCode = reply.outcome.has_value();
    unit.isRefined = reply.outcome || !wasPreempted;
    if (!reply.outcome)
      return false;
  }
  unit.hasFixes = provesFixesAt(unit.depth);
  if (reply.outcome)
    unit.results.update(std::move(*reply.outcome), std::move(unit.texts));
  else if (unit.depth == Depth::Findings)
    unit.results.fail(path, reply.failure, std::move(unit.texts));
  // The first run of a worker builds the preamble, and says little of the next.
  if (unit.depth == Depth::Findings)
    unit.lastRunTime = std::min<Clock::duration>(Clock::now() - unit.started,
                                                 2 * unit.lastRunTime + 4 * shortestPause);
  return true;
}

std::vector<std::string> Workspace::receive(llvm::ArrayRef<pollfd> ready) {
  std::vector<std::string> finished;
  for (auto &[path, unit] : units) {
    const Worker *worker = unit.worker.get();
    if (!worker || llvm::none_of(ready, [&](const pollfd &entry) {
          return entry.fd == worker->descriptor() && entry.revents != 0;
        }))
      continue;
    if (std::optional<Worker::Reply> reply = unit.worker->receive())
      if (accept(path, unit, std::move(*reply)))
        finished.push_back(path);
  }
  if (!finished.empty())
    assignUnits();
  return finished;
}

} // namespace warplint::lsp
