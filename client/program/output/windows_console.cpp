#include "output/windows_console.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace tickwire::detail {
namespace {

// The console outlasts the program, so it gets its code pages back.
class Utf8Console {
 public:
  Utf8Console() {
    SetConsoleCP(CP_UTF8);
    SetConsoleOutputCP(CP_UTF8);
  }
  Utf8Console(const Utf8Console&) = delete;
  Utf8Console& operator=(const Utf8Console&) = delete;
  ~Utf8Console() {
    std::fflush(nullptr);
    SetConsoleCP(input_);
    SetConsoleOutputCP(output_);
  }

 private:
  UINT input_ = GetConsoleCP();
  UINT output_ = GetConsoleOutputCP();
};

}  // namespace

void use_utf8_streams() {
  static const Utf8Console console;
  // A console stays in text mode, in which Ctrl-Z ends the input.
  for (std::FILE* stream : {stdin, stdout, stderr}) {
    if (_isatty(_fileno(stream)) == 0) _setmode(_fileno(stream), _O_BINARY);
  }
}

bool reader_has_gone() {
  return _doserrno == ERROR_NO_DATA || _doserrno == ERROR_BROKEN_PIPE ||
         _doserrno == ERROR_PIPE_NOT_CONNECTED;
}

}  // namespace tickwire::detail
