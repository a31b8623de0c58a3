#include "plugin/host/footprint.h"

#include "plugin/host/memory.h"

namespace warplint::host {

void Footprint::add(ObjectId object, bool isWritten) {
  // A global gets its serial number when it is first named.
  Storage storage = storageOf(object);
  if (storage == Storage::Global || (storage >= Storage::Heap && serialOf(object) < firstNew))
    objects[object] |= isWritten;
}

void Footprint::add(const Footprint &other) {
  for (auto [object, isWritten] : other.objects)
    add(object, isWritten);
  usesEscaped |= other.usesEscaped;
  usesGlobals |= other.usesGlobals;
}

void Memory::markConflicts(const Footprint &first, const Footprint &second) {
  for (auto [one, other] : {std::pair(&first, &second), std::pair(&second, &first)})
    for (auto [object, isWritten] : one->objects)
      if ((isWritten && other->objects.contains(object)) ||
          (other->usesEscaped && objectOf(object).escaped) ||
          (other->usesGlobals && storageOf(object) == Storage::Global))
        watch->unstable.insert(object);
}

void Memory::forgetUnstable() {
  for (ObjectId object : watch->unstable)
    forget(object);
}

} // namespace warplint::host
