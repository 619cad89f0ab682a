#pragma once

#include "tickwire/detail/image.hpp"

namespace tickwire::detail {

/// Throws unless a registry could be in the state that the image describes.
void check_image(const Image& image);

}  // namespace tickwire::detail
