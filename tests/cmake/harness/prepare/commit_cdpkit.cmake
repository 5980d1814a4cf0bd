# Makes a git repository of the library as it is in the working tree.
foreach(entry IN ITEMS CMakeLists.txt cmake kernels host)
  file(COPY "${repository}/${entry}" DESTINATION "${FOLDER}/repository")
endforeach()
set(
  git
  git
  -C
  "${FOLDER}/repository"
  -c
  user.name=test
  -c
  user.email=
  -c
  commit.gpgsign=false
)
foreach(command IN ITEMS "init;-b;main" "add;." "commit;-m;test")
  run(${git} ${command})
  require_success()
endforeach()
list(APPEND OPTIONS "-DURL=file://${FOLDER}/repository")
