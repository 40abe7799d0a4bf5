package recorder

// The variable that names the user's state folder, and where that is without it.
const (
	stateVariable = "LOCALAPPDATA"
	stateInHome   = `AppData\Local`
)
