# Makes the CUDA programs that scripts/setup installed available to the command, in the folder where
# `findTool` looks for them.
set(tools_folder ${PROJECT_BINARY_DIR}/libexec/warplint)
foreach(tool nvdisasm cuobjdump)
  set(path ${PROJECT_SOURCE_DIR}/.deps/cuda-tools/bin/${tool})
  if(EXISTS ${path})
    file(MAKE_DIRECTORY ${tools_folder})
    file(CREATE_LINK ${path} ${tools_folder}/${tool} SYMBOLIC)
    install(PROGRAMS ${path} DESTINATION libexec/warplint COMPONENT cuda-tools)
  endif()
endforeach()
