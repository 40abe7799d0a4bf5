package launch

// Essentials is how the help names what --clean-env keeps.
const Essentials = "PATH, what Windows needs"

// essential reports whether --clean-env keeps a variable, named in upper case. Without
// these a program finds no system library, no command by its bare name and no temporary folder.
func essential(name string) bool {
	switch name {
	case "PATH", "PATHEXT", "COMSPEC", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "TEMP", "TMP":
		return true
	}
	return false
}
