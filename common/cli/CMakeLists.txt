tickwire_library(cli PUBLIC tickwire::ecs spdlog::spdlog PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
target_compile_definitions(tickwire_cli PRIVATE TICKWIRE_VERSION="${PROJECT_VERSION}")
