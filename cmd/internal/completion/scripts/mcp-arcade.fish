# Completes mcp-arcade in fish. To load it: mcp-arcade completion fish | source

function __mcp_arcade_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    type -q $program; or return
    set -l lines ($program complete-line -- $words[2..] "$typed" 2>/dev/null)
    string join \n -- $lines[2..]

    # For a command that it does not know, fish completes paths.
    switch "$lines[1]"
        case files
            complete -C "__mcp_arcade_paths $typed"
        case folders
            complete -C "__mcp_arcade_paths $typed" | string match -r '^.*/(?:\t.*)?$'
        case programs
            complete -C "$typed"
    end
end

complete -c mcp-arcade -e
complete -c mcp-arcade -f -a '(__mcp_arcade_complete)'
