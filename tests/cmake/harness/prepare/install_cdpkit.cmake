# Installs cdpkit as the docs say, for find_package.
configure("${repository}" "${FOLDER}/cdpkit" "${FOR}" --preset=package)
require_success()
install_and_move("${FOLDER}/cdpkit" "${FOLDER}/moved prefix")
list(APPEND OPTIONS "-DCMAKE_PREFIX_PATH=${FOLDER}/moved prefix")
