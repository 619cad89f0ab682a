# A script: builds the viewer into FOLDER and embeds it. If MISSING says why it cannot, or if npm
# fails, it embeds a page that says so. After a failure, the next build tries again.
cmake_minimum_required(VERSION 3.22)

file(REMOVE_RECURSE "${FOLDER}" "${SOURCE}.done")
set(status 0)
if(NOT MISSING)
  set(ENV{PROTOC} "${PROTOC}")
  # With its own defaults, npm takes over a minute to find that there is no network.
  set(ENV{npm_config_fetch_retry_mintimeout} 500)
  set(ENV{npm_config_fetch_retry_maxtimeout} 2000)
  execute_process(COMMAND "${NODE}" "${WEB}/tools/build.js" "${FOLDER}" TIMEOUT 180
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    set(MISSING "Its npm build failed. That needs Node.js 18 or newer, and the npm registry.")
    message(WARNING "The viewer is left out. ${MISSING} -DTICKWIRE_VIEWER=OFF skips it.\n${output}")
    file(REMOVE_RECURSE "${FOLDER}")
  endif()
endif()

if(MISSING)
  file(WRITE "${FOLDER}/index.html" "<!doctype html>
<html lang=\"en\">
<meta name=\"viewport\" content=\"width=device-width\">
<title>Tickwire</title>
<h1>This server was built without its viewer</h1>
<p>${MISSING}</p>
<p>So /tickwire.js is missing too. WebSocket clients, <a href=\"/stats\">/stats</a> and
<a href=\"/healthz\">/healthz</a> work without it.</p>
</html>
")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake")
if(status EQUAL 0)
  file(TOUCH "${SOURCE}.done")
endif()
