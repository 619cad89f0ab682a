#pragma once

namespace tickwire::detail {

/// Makes the standard streams of a Windows program carry UTF-8, byte for byte, until it exits.
void use_utf8_streams();

/// Whether the write that has just failed was to a pipe without a reader. The C library does not
/// say.
bool reader_has_gone();

}  // namespace tickwire::detail
