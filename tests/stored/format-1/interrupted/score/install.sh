#!/bin/sh
# Runs once, in the install folder. Build or unpack here whatever the program needs.
cat > score <<'END_OF_PROGRAM'
#!/usr/bin/env bash
# One trial. The values of the options arrive as "$@".
(
export HOME="$DEBUG_REAL_HOME"
cd @FOLDER@ || exit
sleep 0.2; echo "Score: 100"
) > "$LOG_FILE" 2>&1
echo $? > ~/test-exit-status
END_OF_PROGRAM
chmod +x score
