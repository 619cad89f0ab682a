// Results go to stdout through these. A reader that has gone, as `head` does, is no failure: the
// subcommand gets to leave its room and finish its files, and says nothing.
#pragma once

#include <functional>
#include <string_view>

namespace tickwire::detail {

/// Call it first in `main`.
void prepare_standard_streams();

/// Buffered. Both throw if stdout cannot be written.
void write_output(std::string_view text);
void flush_output();

/// Wraps a subcommand's action so that it ends with `exit_done` if the reader of stdout goes away.
std::function<int()> until_output_closes(std::function<int()> action);

}  // namespace tickwire::detail
