# shellcheck shell=bash
# Completes mcp-arcade in bash. To load it: eval "$(mcp-arcade completion bash)"

_mcp_arcade() {
	# Bash splits words at = and :, so join those that no space parts.
	local rest=${COMP_LINE:0:COMP_POINT} words=() i word
	for ((i = 0; i <= COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		if ((i == 0)) || [[ $rest == [[:space:]]* ]]; then
			words+=("")
			rest=${rest#"${rest%%[![:space:]]*}"}
		fi
		words[${#words[@]} - 1]+=${rest:0:${#word}}
		rest=${rest:${#word}}
	done
	# Bash replaces only $2, which ends the last word.
	local last=${words[${#words[@]} - 1]}
	local kept=${last%"$2"} answer source line
	answer=$("${1/#\~/$HOME}" complete-line -- "${words[@]:1}" 2>/dev/null) || return

	COMPREPLY=()
	{
		read -r source
		while IFS=$'\t' read -r line _; do COMPREPLY+=("${line#"$kept"}"); done
	} <<<"$answer"

	local action
	case $source in
	files) action='file' ;;
	folders) action='directory' ;;
	programs) action='command' ;;
	*)
		[[ ${COMPREPLY[*]} != *: ]] || compopt -o nospace 2>/dev/null
		return 0
		;;
	esac
	while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen -A "$action" -- "$2")
}

complete -o filenames -F _mcp_arcade mcp-arcade
