tickwire_library(harness PUBLIC tickwire_server tickwire_client INTERNAL server client net)
