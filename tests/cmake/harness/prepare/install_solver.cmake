# Installs a user's static library, with the cdpkit that it vendors. SOLVER_FOR, among the case's
# options, gives it other architectures.
configure("${tests}/projects/solver_package" "${FOLDER}/solver" "${FOR}" "${OPTIONS}")
require_success()
build("${FOLDER}/solver")
require_success()
install_and_move("${FOLDER}/solver" "${FOLDER}/moved prefix")
list(APPEND OPTIONS "-DCMAKE_PREFIX_PATH=${FOLDER}/moved prefix")
