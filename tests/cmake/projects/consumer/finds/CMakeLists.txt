# A second find_package, from another directory.
find_package(cdpkit REQUIRED)
