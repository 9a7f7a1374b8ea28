cat > llama-3.1 <<'SCRIPT'
#!/bin/sh
exec > "$LOG_FILE"
echo "Score: $1"
SCRIPT
