import type { Example } from '../../define.ts';

const LISTS = `project(x C)
option(WITH_Z "" OFF)
include(cmake/notes.cmake)
if(WITH_Z AND NOT WIN32)
  FetchContent_Declare(z GIT_REPOSITORY https://git.example/z.git)
  FetchContent_MakeAvailable(z)
endif()
add_custom_command(OUTPUT table.c COMMAND echo x > \${PROJECT_SOURCE_DIR}/table.log)
add_executable(app main.c table.c)
add_custom_target(docs COMMAND touch docs.html WORKING_DIRECTORY \${CMAKE_SOURCE_DIR})
add_test(NAME smoke COMMAND touch ../smoked)
install(TARGETS app DESTINATION bin)
`;
const PROJECT = {
  'CMakeLists.txt': LISTS,
  'cmake/notes.cmake': `function(note name)\n  file(WRITE \${name}.txt "")\nendfunction()\nforeach(n a b)\n  note(\${n})\nendforeach()`,
  'CMakePresets.json': {
    configurePresets: [
      { name: 'base', binaryDir: 'b', installDir: 'dist' },
      { name: 'dev', inherits: 'base' },
    ],
    buildPresets: [{ name: 'dev', configurePreset: 'dev', targets: ['docs'] }],
  },
};
const CONFIGURED = ['write b/', 'write a.txt', 'write b.txt', 'unknown PROJECT_CODE'];
const BUILT = [...CONFIGURED, 'write table.log', 'write b/table.c'];

export const examples: readonly Example[] = [
  { run: 'cmake -S . -B build -DCMAKE_BUILD_TYPE=Release', finds: ['write build/', 'unknown PROJECT_CODE'] },
  {
    run: 'cmake .',
    finds: ['write ./', 'write CMakeCache.txt', 'write CMakeFiles/**', 'write *.cmake', 'unknown PROJECT_CODE'],
  },
  { run: 'cd out && cmake ..', given: { 'out/': '' }, finds: ['write out/', 'unknown PROJECT_CODE'] },
  { run: 'cmake --build build -j 4', finds: ['write build/', 'unknown PROJECT_CODE'] },
  { run: 'cmake --install b', finds: ['write /usr/local/', 'write b/install_manifest.txt'], asks: true },
  { run: 'cmake --install b --prefix dist', finds: ['write dist/', 'write b/install_manifest.txt'] },
  {
    run: 'cmake -B b -DCMAKE_INSTALL_PREFIX=dist && cmake --build b --target install',
    finds: ['write b/', 'write dist/', 'write b/install_manifest.txt', 'unknown PROJECT_CODE'],
  },
  {
    run: 'DESTDIR=stage cmake --install b',
    given: { 'b/CMakeCache.txt': 'CMAKE_INSTALL_PREFIX:PATH=/opt/x\n' },
    finds: ['set DESTDIR', 'write stage/opt/x/', 'write b/install_manifest.txt'],
  },
  {
    run: 'cmake -P get.cmake',
    given: { 'get.cmake': 'file(DOWNLOAD https://files.example/x.zip x.zip)\n' },
    finds: ['connect files.example', 'write x.zip', 'unknown PROJECT_CODE'],
    asks: true,
  },
  {
    run: 'cmake -P clean.cmake',
    given: { 'clean.cmake': 'file(REMOVE_RECURSE\n  "a.o"\n)\n', 'a.o': '' },
    finds: ['delete a.o', 'unknown PROJECT_CODE'],
  },
  {
    run: 'cmake -B b && cmake --build b && ctest --test-dir b',
    given: PROJECT,
    finds: ['set CTEST_INTERACTIVE_DEBUG_MODE', ...BUILT, 'write b/Testing/', 'write smoked'],
  },
  {
    run: 'cmake --preset dev && cmake --build --preset dev',
    given: PROJECT,
    finds: [...CONFIGURED, 'write docs.html'],
  },
  {
    run: 'cmake --preset=dev && cmake --install b',
    given: PROJECT,
    finds: [...CONFIGURED, 'write dist/bin/', 'write b/install_manifest.txt'],
  },
  {
    run: 'cmake -B b -DWITH_Z=ON',
    given: PROJECT,
    finds: [...CONFIGURED, 'connect git.example', 'fetched z', 'unknown NOT_ON_DISK'],
    asks: true,
  },
  { run: 'cmake -B b -DWITH_Z=ON', given: { ...PROJECT, 'b/_deps/z-src/': '' }, finds: CONFIGURED },
  {
    run: 'mkdir b && cd b && cmake .. && make -j4 install',
    given: PROJECT,
    finds: [...BUILT, 'write b', 'write /usr/local/bin/', 'write b/install_manifest.txt'],
    asks: true,
  },
  { run: 'cmake -E chdir sub cmake -E touch a', finds: ['write sub/a'] },
  { run: 'cmake -E compare_files a b; cmake --version; cmake -LA -N build' },
];
