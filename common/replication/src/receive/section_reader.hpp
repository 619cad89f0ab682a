#pragma once

#include "replication/receive/state_editor.hpp"

namespace tickwire::v1 {
class Section;
}

namespace tickwire::detail {

/// Applies a section of the plain or the packed format.
void apply_section(const v1::Section& section, StateEditor& editor);

}  // namespace tickwire::detail
