tickwire_library(net PUBLIC tickwire::ecs)
