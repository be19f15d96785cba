# Writes FILES to OUTPUT as C++ initialisers: each one's path from ROOT, and its text.
set(text "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(READ ${file} content)
  string(APPEND text "{\"${name}\", R\"shipped(${content})shipped\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")
