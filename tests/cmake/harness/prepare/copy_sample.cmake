# Makes the project a copy of a sample's folder.
file(REMOVE_RECURSE "${FOLDER}/source")
file(COPY "${repository}/samples/quicksort/" DESTINATION "${FOLDER}/source")
list(APPEND OPTIONS "-Dcdp_samples_DIR=${repository}/samples")
# The samples' support library is built anew, in half the time if it is not optimised.
list(APPEND OPTIONS -DCMAKE_CXX_FLAGS_RELEASE=-O0)
