#compdef mcp-arcade
# Completes mcp-arcade in zsh. To load it, after compinit: eval "$(mcp-arcade completion zsh)"

_mcp-arcade() {
	local -a lines whole open
	local line text result=1
	lines=("${(@f)$(${(Q)words[1]/#\~/$HOME} complete-line -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
	for line in "${(@)lines[2,-1]}"; do
		text=${line%%$'\t'*}
		if [[ $text == *: ]]; then
			open+=("$text")
		else
			whole+=("${text//:/\\:}${${line#"$text"}/$'\t'/:}")
		fi
	done
	_describe mcp-arcade whole && result=0
	compadd -S '' -a open && result=0

	compset -P 1 '--[^=]#='
	case $lines[1] in
	files) _files && result=0 ;;
	folders) _files -/ && result=0 ;;
	programs) _command_names -e && result=0 ;;
	esac
	return result
}

# As a file on fpath, this is the function's first call.
if [[ $funcstack[1] == _mcp-arcade ]]; then
	_mcp-arcade "$@"
else
	compdef _mcp-arcade mcp-arcade
fi
