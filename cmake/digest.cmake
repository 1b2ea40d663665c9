# Writes OUTPUT, which defines sources_digest() from the contents of FILES.
foreach(file ${FILES})
  file(SHA1 ${file} each)
  string(APPEND all ${each})
endforeach()
string(SHA1 digest ${all})
file(WRITE ${OUTPUT} "#include \"core/embedded.hpp\"
std::string_view regait::sources_digest() { return \"${digest}\"; }
")
