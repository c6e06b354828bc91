#pragma once

#include <stdexcept>

namespace qboard::isa {

/// A command that cannot run: a range outside its memory, an index outside its table, a hazard, a deadlock.
class Fault : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An index outside its table, which comes from a run's data and not from its program.
class IndexFault : public Fault {
public:
    using Fault::Fault;
};

inline void require(bool holds, const char* rule) {
    if (!holds) throw Fault(rule);
}

}  // namespace qboard::isa
