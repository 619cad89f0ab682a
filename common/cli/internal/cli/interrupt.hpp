#pragma once

namespace tickwire::detail {

/// From now on the first Ctrl-C or SIGTERM only makes `interrupted` true. A second one kills.
/// On Windows, so do Ctrl-Break and closing the console.
void catch_interrupts();
bool interrupted();

}  // namespace tickwire::detail
