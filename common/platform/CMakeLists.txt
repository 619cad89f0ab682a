tickwire_library(platform PUBLIC tickwire_ecs)
