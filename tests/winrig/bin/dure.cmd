@deno run --quiet --no-config --allow-ffi --allow-read --allow-write --no-prompt "%~dp0..\..\..\dist\dure.js" %*
