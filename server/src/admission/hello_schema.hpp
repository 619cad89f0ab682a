#pragma once

namespace tickwire::v1 {
class Schema;
}

namespace tickwire::detail {

/// Throws Refused if a client's schema would cost the server far more than the game's own does, to
/// build or to read commands with. A few bytes of schema can describe millions of numbers, which an
/// empty command then stands for. It takes linear time, and `theirs` need not be valid.
void check_hello_schema(const v1::Schema& theirs, const v1::Schema& own);

}  // namespace tickwire::detail
