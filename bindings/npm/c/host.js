// An Emscripten library, which passes each function of host.h to the object that src/host.ts makes.
const names = `examine read list create overwrite rename remove make_folder print read_input
  is_terminal milliseconds follow_link resolve variable program last_problem decode_picture
  encode_picture find_file`;

for (const name of names.split(/\s+/)) {
  LibraryManager.library[`host_${name}`] = `=Module["host"]["${name}"]`;
}
