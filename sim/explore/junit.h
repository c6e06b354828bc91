#pragma once

#include "sim/explore/regress.h"

namespace qboard::explore {

/// A difference is a `failure`, and a case that did not run an `error`.
std::string junit_xml(const std::string& suite, const std::vector<CaseResult>& results);

}  // namespace qboard::explore
