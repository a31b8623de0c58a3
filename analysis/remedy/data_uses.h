#pragma once

#include "analysis/remedy/layouts.h"

namespace warplint::engine {

/// What all launches of a file do with the data that a remedy may lay out anew. A remedy is chosen
/// for one launch, but its edit also reaches the kernel's other launches and instantiations, and
/// the other kernels that use a struct.
class DataUses {
public:
  void add(const CountedLaunch &launch);

  /// The advice for the report's access `example`, with the warning that another launch would get.
  /// None if another launch rules it out.
  std::optional<Advice> reviewed(Advice advice, unsigned example, const Report &report) const;

private:
  /// One launch's use of one shared array.
  struct SharedUse {
    unsigned launch = 0;
    /// In the report.
    unsigned firstAccess = 0;
    ArrayShape array;
    Constraints constraints;
    Requests requests;
    double threshold = 0;
  };

  /// "; but in 'k<double>' the load from 't' on line 9 then takes ...", or nothing.
  static std::string sideEffect(const SharedUse &use, const Remedy &layout, const Report &report);

  /// By the place of the kernel and the name of the array.
  std::map<std::pair<Location, std::string>, std::vector<SharedUse>> sharedUses;
  /// The structs of which data picks one from an array.
  std::set<std::string> gathered;
};

} // namespace warplint::engine
