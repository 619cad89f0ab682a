#include "tickwire/detail/thrown_text.hpp"

#include <exception>

namespace tickwire::detail {

std::string thrown_text() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (const std::string& text) {
    return text;
  } catch (const char* text) {
    return std::string(text != nullptr ? text : unknown_exception);
  } catch (...) {
    return std::string(unknown_exception);
  }
}

}  // namespace tickwire::detail
