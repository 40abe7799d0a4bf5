//go:build unix

package launch

// Essentials is how the help names what --clean-env keeps.
const Essentials = "PATH"

// essential reports whether --clean-env keeps a variable, named in upper case.
func essential(name string) bool { return name == "PATH" }
