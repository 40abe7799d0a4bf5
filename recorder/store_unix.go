//go:build unix && !darwin

package recorder

// The variable that names the user's state folder, and where that is without it.
const (
	stateVariable = "XDG_STATE_HOME"
	stateInHome   = ".local/state"
)
